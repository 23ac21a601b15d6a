"""A learner's files from f469ff9, solved and unsolved, still run and check."""

import pytest
from support.processes import one_json_line, workshop
from support.released import unpack_release

from workshop.paths import COURSE_VARIABLE


def check(tmp_path, monkeypatch, tree, *args):
    """Checks a course whose modules/ holds the released `tree`."""
    unpack_release(tmp_path / "modules", tree)
    monkeypatch.setenv(COURSE_VARIABLE, str(tmp_path))
    rows = one_json_line(workshop("check", *args, "--json"))["exercises"]
    return {row["id"]: (row["status"], row["message"]) for row in rows}


@pytest.mark.slow
@pytest.mark.parametrize(("tree", "status"), [("solutions", "passed"), ("modules", "todo")])
def test_door_py_and_its_notebook(tmp_path, monkeypatch, tree, status):
    found = check(tmp_path, monkeypatch, tree, "06")
    assert [found[name][0] for name in ("read_task", "door.py", "text_agent.py")] == [status] * 3


@pytest.mark.repeats
def test_every_solved_notebook(tmp_path, monkeypatch):
    found = check(tmp_path, monkeypatch, "solutions")
    assert sum(status == "passed" for status, _ in found.values()) == 40, found
    assert [name for name, (status, _) in found.items() if status == "failed"] == []
