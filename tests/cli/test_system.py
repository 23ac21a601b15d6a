import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from langchain_mcp_adapters.client import MultiServerMCPClient
from support.processes import all_end, descendants, one_json_line, serving, workshop

from workshop import connect
from workshop.exercises.catalogue import exercises


def test_demo(course):
    result = workshop("demo", "--json")
    report = one_json_line(result)
    backwards = "langgraph"[::-1]
    assert (result.returncode, report["model"]) == (0, "practice")
    assert report["answer"].endswith(f"1. {backwards} and 60")
    multiplied = {"agent": "math", "tool": "multiply", "args": {"a": 15, "b": 4}, "result": "60"}
    assert multiplied in report["calls"]
    assert "not an LLM" in result.stderr


@pytest.mark.processes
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


@pytest.mark.processes
async def test_serve_under_load_and_under_kills(course):
    with serving() as (process, urls):
        assert set(urls) == {"orchestrator", "math", "text", "math_mcp"}
        assert (await (await connect(urls["math"])).ask("(9 - 2) * 3")).text == "21"
        assert (await (await connect(urls["text"])).ask('Reverse "ab"')).text == "ba"
        client = MultiServerMCPClient({"m": {"transport": "http", "url": urls["math_mcp"]}})
        assert len(await client.get_tools()) == 4

        orchestrator = await connect(urls["orchestrator"])

        async def converse(n):
            task = f'Compute {n} * 7, reverse "ab{n}", then save a note with both'
            answer = await orchestrator.ask(task)
            assert answer.text.endswith(f"Saved: {n * 7} and {str(n)[::-1]}ba")

        await asyncio.gather(*map(converse, range(100, 130)))
        for victim in ("math_agent.py", "text_server.py", "notes_server.py"):
            [dying] = [p for p in descendants(process.pid) if victim in str(p.cmdline())][-1:]
            dying.kill()
            assert all_end([dying])
            await asyncio.sleep(0.3)  # its pipes close a moment after it counts as dead
            await converse(5)

        everything = descendants(process.pid)
        psutil.Process(process.pid).kill()
        assert len(everything) >= 7 and all_end(everything)


@pytest.mark.slow
def test_two_learners_on_one_machine_do_not_collide(tmp_path):
    def demo(name):
        (tmp_path / name).mkdir()
        env = {**os.environ, "WORKSHOP_COURSE": str(tmp_path / name), "WORKSHOP_HOME": ""}
        task = f'Reverse "{name}", save a note with it, then list the notes'
        return one_json_line(workshop("demo", "--json", task, env=env))["calls"][-1]["result"]

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(demo, ["amy", "ben"])) == ["1. yma", "1. neb"]
