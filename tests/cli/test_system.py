import json
import subprocess

import psutil
import pytest
from langchain_mcp_adapters.client import MultiServerMCPClient
from support.processes import WORKSHOP, all_end, descendants, one_json_line, workshop

from workshop import connect
from workshop.course.catalogue import exercises
from workshop.runtime.child import kill_tree


def test_demo(course):
    result = workshop("demo", "--json")
    report = one_json_line(result)
    backwards = "langgraph"[::-1]
    assert (result.returncode, report["model"]) == (0, "practice")
    assert report["answer"].endswith(f"1. {backwards} and 60")
    multiplied = {"agent": "math", "tool": "multiply", "args": {"a": 15, "b": 4}, "result": "60"}
    assert multiplied in report["calls"]
    assert "not an LLM" in result.stderr


def test_demo_mine_runs_what_passes_and_the_reference_for_the_rest(course):
    notes, math = exercises()["notes_server.py"], exercises()["math_server.py"]
    own = exercises()["my_specialist.py"]
    (course / "modules" / notes.file).write_text(notes.solution.replace("Saved:", "Mine:"))
    (course / "modules" / math.file).write_text(math.solution.replace("a * b", "a + b"))
    (course / "modules" / own.file).write_text(own.solution)
    task = "Compute 5 * 20, convert it to Fahrenheit"
    result = workshop("demo", "--mine", "--json", f"{task}, and save a note with the result")
    assert one_json_line(result)["answer"].endswith("Mine: 212.0")
    assert "notes_server.py: yours" in result.stderr
    assert "math_server.py: the reference (yours: failed)" in result.stderr


@pytest.mark.parametrize("task", ["", "  \n"])
def test_an_empty_task_is_refused(task):
    result = workshop("demo", "--json", task)
    assert (result.returncode, result.stdout) == (2, "")
    assert "The task is empty" in result.stderr


async def test_serve_offers_everything_and_a_kill_leaves_nothing(course):
    with subprocess.Popen([*WORKSHOP, "serve", "--json"], stdout=subprocess.PIPE) as serving:
        try:
            urls = json.loads(serving.stdout.readline())
            assert set(urls) == {"orchestrator", "math", "text", "math_mcp"}
            for name, task, expected in [
                ("math", "(9 - 2) * 3", "21"),
                ("text", 'Reverse "ab"', "ba"),
                ("orchestrator", "Compute 2 * 8, then reverse it", "→ 61"),
            ]:
                assert (await (await connect(urls[name])).ask(task)).text.endswith(expected)
            client = MultiServerMCPClient({"m": {"transport": "http", "url": urls["math_mcp"]}})
            assert len(await client.get_tools()) == 4
            everything = descendants(serving.pid)
            assert len(everything) >= 7
            psutil.Process(serving.pid).kill()
            assert all_end(everything)
        finally:
            kill_tree(serving.pid)
