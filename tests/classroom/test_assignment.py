"""The final assignment's answer stays away from the class."""

import subprocess

import pytest

from workshop.exercises.catalogue import find_exercise
from workshop.exercises.judge import hints_for
from workshop.paths import SOLUTIONS

ASSIGNMENT = find_exercise("warranty.py")


def test_learners_get_no_solution_to_it(fresh_files):
    assert [title for title, _ in hints_for(ASSIGNMENT)] == [
        "Hint 1: a nudge",
        "Hint 2: the approach",
    ]
    assert [name for name in fresh_files if "checks" in name] == []


@pytest.mark.skipif(not (SOLUTIONS.parent / ".git").exists(), reason="It needs a clone.")
def test_an_archive_of_the_course_has_no_answer():
    command = ["git", "archive", "--worktree-attributes", "HEAD"]
    archive = subprocess.run(command, cwd=SOLUTIONS.parent, capture_output=True, check=True).stdout
    assert b"WARRANTY_DAYS = 60" in archive
    assert b"def " + b"claim_warranty" not in archive
