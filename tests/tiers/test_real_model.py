"""A real model behind llama.cpp. It is too small to call tools, which is what these test."""

import subprocess
import sys

import nbformat
import pytest
from support.processes import eventually, free_port, is_up, one_json_line, running, workshop

from workshop.course.execute import errors_in, execute
from workshop.paths import SOLUTIONS

pytestmark = [pytest.mark.llama, pytest.mark.xdist_group("llama")]


@pytest.fixture(scope="module")
def url():
    port = free_port()
    command = [sys.executable, SOLUTIONS.parent / "scripts/small_model.py", port]
    with running(command, stderr=subprocess.DEVNULL) as server:
        root = f"http://127.0.0.1:{port}"
        eventually(lambda: server.poll() is not None or is_up(f"{root}/health"), 900)
        assert is_up(f"{root}/health"), "Run scripts/small_model.py to see why it did not start."
        yield f"{root}/v1"


@pytest.fixture
def course(course, url):
    (course / ".env").write_text(f"WORKSHOP_MODEL=openai:small\nWORKSHOP_BASE_URL={url}")
    return course


def test_doctor_says_that_only_the_model_will_not_do(course):
    result = workshop("doctor", "--json")
    [failed] = [check for check in one_json_line(result)["checks"] if not check["ok"]]
    assert (result.returncode, failed["name"]) == (1, "model")
    assert "did not call the tool" in failed["detail"]


def test_demo_answers_and_says_that_no_tool_was_used(course):
    result = workshop("demo", "--json")
    report = one_json_line(result)
    assert report["answer"] and report["calls"] == []
    assert "without using any of its tools" in result.stderr


def test_module_01_explains_and_does_not_crash(course):
    path = course / "modules/01_agent_loop/core_agent_loop.ipynb"
    notebook = execute(nbformat.read(path, 4), path.parent, {"WORKSHOP_MODEL": "openai:small"})
    assert errors_in(notebook) == []
    assert "without using any of its tools" in nbformat.writes(notebook)
