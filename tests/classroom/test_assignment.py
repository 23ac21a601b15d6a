"""The final assignment's answer stays away from the class."""

import pytest
from support.courses import cloned, git, publish
from support.processes import workshop

from workshop import WorkshopError
from workshop.classroom.hand_out import PRIVATE, hand_out
from workshop.course.transaction import finish
from workshop.course.update import update_clone
from workshop.exercises.catalogue import find_exercise
from workshop.exercises.judge import hints_for
from workshop.paths import COURSE_VARIABLE, SOLUTIONS

ROOT = SOLUTIONS.parent
ASSIGNMENT = find_exercise("warranty.py")


def test_learners_get_no_solution_to_it(fresh_files):
    assert [title for title, _ in hints_for(ASSIGNMENT)] == [
        "Hint 1: a nudge",
        "Hint 2: the approach",
    ]
    assert [name for name in fresh_files if "checks" in name] == []


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="It needs a clone.")
def test_no_search_of_a_clone_finds_the_answer_and_an_archive_lacks_it():
    found = git(ROOT, "grep", "-l", "-e", "def " + "claim_warranty", "-e", "^WARRANTY_DAYS = ")
    assert found.split() == [b"modules/assignment/warranty.py", b"solutions/assignment/warranty.py"]
    archive = git(ROOT, "archive", "--worktree-attributes", "HEAD", "tests")
    assert b"tests/classroom/conftest.py" in archive
    assert b"tests/private/" + b"answer.zip" not in archive


@pytest.fixture
def instructor(tmp_path):
    """A clone whose history has the answer in another place too, and an empty `class` beside it."""
    clone = cloned(tmp_path, {"modules/notes.txt": b"Monday", "draft.py": b"the answer, at first"})
    git(clone, "config", "user.name", "Test")
    git(clone, "config", "user.email", "test@example.com")
    (clone / "draft.py").unlink()
    publish(clone, {f"{PRIVATE}/exam.py": b"the answer"})
    git(tmp_path, "init", "--bare", "--initial-branch=main", "class")
    return clone


def test_the_class_gets_each_version_and_no_answer_in_any_file_or_commit(instructor, tmp_path):
    repository, learner = str(tmp_path / "class"), tmp_path / "learner"
    assert hand_out(instructor, repository)
    git(tmp_path, "clone", "class", "learner")

    publish(instructor, {f"{PRIVATE}/exam.py": b"the answer, improved"})
    (instructor / "modules/notes.txt").write_text("the answer, not committed")
    assert not hand_out(instructor, repository)
    publish(instructor, {"modules/notes.txt": b"Tuesday"})
    assert hand_out(instructor, repository)
    update_clone(learner)
    finish(learner, print)

    assert (learner / "modules/notes.txt").read_text() == "Tuesday"
    everything = git(repository, "cat-file", "--batch", "--batch-all-objects")
    assert b"Monday" in everything and b"the answer" not in everything
    assert git(instructor, "status", "--porcelain") == b""


@pytest.mark.parametrize("branch", ["main", "master"])
def test_a_fork_is_refused_since_its_history_has_the_answer(instructor, tmp_path, branch):
    git(instructor, "push", tmp_path / "class", f"HEAD:refs/heads/{branch}")
    before = git(tmp_path / "class", "show-ref")
    with pytest.raises(WorkshopError, match="not a fork"):
        hand_out(instructor, str(tmp_path / "class"))
    assert git(tmp_path / "class", "show-ref") == before


@pytest.mark.processes
def test_the_command_takes_a_path_from_the_current_folder(instructor, tmp_path, monkeypatch):
    monkeypatch.setenv(COURSE_VARIABLE, str(instructor))
    assert "Pushed" in workshop("hand-out", "class", cwd=tmp_path).stdout
    missing = workshop("hand-out", "nowhere", cwd=tmp_path)
    assert missing.returncode == 1 and "nowhere" in missing.stderr
