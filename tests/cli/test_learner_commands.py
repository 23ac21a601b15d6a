import json
import os
import subprocess
import sys

import nbformat
import pytest
from support.classroom import CORE, write_answer
from support.processes import one_json_line, workshop

from workshop import home
from workshop.course import execute
from workshop.course.manifest import MANIFEST, manifest
from workshop.course.progress import check_notebook
from workshop.course.restore import write_files
from workshop.exercises.catalogue import exercises

pytestmark = pytest.mark.processes


def statuses(result):
    return {row["id"]: row["status"] for row in one_json_line(result)["exercises"]}


def test_a_new_course_is_all_to_do(course):
    result = workshop("check", "--json")
    assert result.returncode == 0
    assert statuses(result) == {exercise.id: "todo" for exercise in exercises().values()}
    assert f"Next: chat, in {CORE}" in result.stderr


def test_check_reads_saved_work_and_ignores_the_learners_model(course):
    (course / ".env").write_text("WORKSHOP_MODEL=nonsense")
    write_answer(course, "chat", exercises()["chat"].solution)
    write_answer(course, "run_agent", "def run_agent(:")
    result = workshop("check", "1", "--json")
    assert result.returncode == 1
    assert list(statuses(result).values()) == ["passed", "todo", "failed", "todo"]
    assert "SyntaxError" in result.stderr and "Next: run_agent" in result.stderr


def test_check_solutions(course):
    assert set(statuses(workshop("check", "02", "--solutions", "--json")).values()) == {"passed"}


ODD_VERSION = b'{"cells": [], "metadata": {}, "nbformat": 4.0, "nbformat_minor": 5.0}'


@pytest.mark.parametrize("content", [b"", b'{"cells": [', b"[]", b"\xff\xfe", ODD_VERSION])
def test_a_damaged_notebook_is_named(course, content):
    (course / CORE).write_bytes(content)
    assert "core_agent_loop.ipynb cannot be read" in workshop("check", "01").stdout


def check_core(course):
    own = [exercises()[name] for name in ("chat", "run_tool_call", "run_agent")]
    return [(verdict.status, verdict.message) for verdict in check_notebook(course / CORE, own)]


def test_a_cell_with_no_source_is_an_empty_cell(course):
    notebook = json.loads((course / CORE).read_bytes())
    notebook["cells"].append({"cell_type": "code", "id": "x", "metadata": {}, "outputs": []})
    (course / CORE).write_text(json.dumps(notebook))
    assert check_core(course) == [("todo", "")] * 3


def test_a_renamed_notebook_is_found_unless_there_are_two(course):
    mine = (course / CORE).rename((course / CORE).with_name("my loop.ipynb"))
    assert check_core(course) == [("todo", "")] * 3
    mine.with_name("copy.ipynb").write_bytes(mine.read_bytes())
    assert "copy.ipynb, my loop.ipynb" in check_core(course)[0][1]


def test_a_deleted_notebook_fails_and_one_that_is_newer_than_the_folder_is_to_do(course):
    write_files(course, manifest({CORE: (course / CORE).read_bytes()}))
    (course / CORE).unlink()
    status, message = check_core(course)[0]
    assert status == "failed" and "is missing. `workshop reset 01`" in message
    (course / MANIFEST).unlink()
    status, message = check_core(course)[0]
    assert status == "todo" and "`workshop update` adds it" in message


@pytest.mark.slow
def test_a_runaway_cell_is_named_and_fails(course, monkeypatch):
    monkeypatch.setattr(execute, "CELL_SECONDS", 2)
    # A cell with "check(" in it has the longer limit, which leaves time for the imports.
    cells = ["from workshop import check  # check(", "while True: pass", "def chat(*_): ..."]
    cells = [nbformat.v4.new_code_cell(code) for code in [*cells, "check(chat)"]]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course / CORE)
    status, message = check_core(course)[0]
    assert (status, "It starts with 'while True: pass'" in message) == ("failed", True)


def test_check_takes_several_modules(course):
    rows = one_json_line(workshop("check", "3", "01", "--json"))["exercises"]
    assert list(dict.fromkeys(row["module"] for row in rows)) == ["01", "03"]


def test_reset_says_how_to_open_the_backup_in_jupyterlab(course, monkeypatch):
    monkeypatch.delenv("WORKSHOP_HOME")
    (course / CORE).write_text("work")
    path = workshop("reset", "01").stdout.partition("and type: /")[2].split()[0]
    assert (course / path / CORE.removeprefix("modules/")).read_text() == "work"


def test_reset_keeps_every_version_and_the_learners_own_files(course, fresh_files):
    own = course / "modules/01_agent_loop/ideas.txt"
    own.write_text("mine")
    other = course / "modules/05_mcp/math_server.py"
    other.write_text("mine too")
    for work in ("first", "second"):
        (course / CORE).write_text(work)
        assert workshop("reset", "01").returncode == 0
    assert (course / CORE).read_bytes() == fresh_files[CORE.removeprefix("modules/")]
    assert {path.read_text() for path in home().rglob("*.ipynb")} == {"first", "second"}
    assert (own.read_text(), other.read_text()) == ("mine", "mine too")


def test_reset_changes_nothing_if_it_cannot_back_up(course):
    (course / CORE).write_text("work")
    (home() / "backups").write_text("a file in the way")
    result = workshop("reset", "01")
    assert (result.returncode, (course / CORE).read_text()) == (1, "work")
    assert "Traceback" not in result.stderr


@pytest.mark.parametrize("args", [["reset", "9"], ["reset", ".."], ["check", "x"], ["reset"]])
def test_wrong_usage(course, args):
    assert workshop(*args).returncode == 2


def test_init_writes_a_course_but_never_over_one(tmp_path):
    assert workshop("init", tmp_path / "new").returncode == 0
    (tmp_path / "new" / CORE).write_text("work")
    assert "hint" in (tmp_path / "new/AGENTS.md").read_text("utf-8")
    assert workshop("init", tmp_path / "new").returncode == 1
    assert (tmp_path / "new" / CORE).read_text() == "work"


def test_hints_come_in_steps():
    assert "history.append(reply)" not in workshop("hint", "chat").stdout
    assert "history.append(reply)" in workshop("hint", "chat", 3).stdout
    assert "Did you mean run_agent?" in workshop("hint", "runagent").stderr


def test_redirected_output_keeps_its_marks_under_a_windows_code_page(course):
    result = workshop("check", "01", env={**os.environ, "PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, "○ chat" in result.stdout) == (0, True)


def test_help_loads_no_agent_library():
    code = "import sys, workshop.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not [name for name in loaded if name.startswith(("lang", "mcp", "a2a", "openai"))]
