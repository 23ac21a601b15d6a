"""The final assignment's rubric, against a full answer and against one fault at a time.

This folder does not reach a class. The answer is zipped, so that a learner who clones the course
itself does not come upon it in a search, and nor does their coding assistant.
"""

import re
import zipfile
from pathlib import Path

import pytest
from support.classroom import rows_of
from support.processes import workshop

from workshop.exercises.catalogue import find_exercise
from workshop.exercises.judge import judge

ASSIGNMENT = find_exercise("warranty.py")

ANSWER = zipfile.Path(Path(__file__).with_name("answer.zip"), "warranty.py").read_text("utf-8")
ALL = {"Joins the desk", "Policy", "Privacy", "Approval", "Only once"}


@pytest.mark.mistakes
@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("", "", set()),
        ("Claim a warranty.", "Helps.", {"Joins the desk"}),
        ("> WARRANTY_DAYS", ">= WARRANTY_DAYS", {"Policy"}),
        (" WHERE customer = :who", "", {"Privacy"}),
        (":order, :problem WHERE", ":order, '{problem}' WHERE", {"Approval"}),
        (" WHERE {new}", "", {"Only once"}),
        (" UNIQUE", "", {"Only once"}),
        ('f"Warranty on order {order}"', '""', {"Approval"}),
        ('approval_id(ctx, "claim_warranty", args)', '"no need"', ALL - {"Joins the desk"}),
        ('if not row["delivered"]:', "if True:", ALL),
    ],
)
def test_a_fault_costs_its_own_part(tmp_path, old, new, lost):
    assert old in ANSWER
    (script := tmp_path / "warranty.py").write_text(ANSWER.replace(old, new), "utf-8")
    verdict = judge(ASSIGNMENT, script)
    assert set(re.findall("✗ (.*?):", verdict.message)) == lost, verdict.message
    assert (verdict.status == "passed", verdict.points) == (not lost, 20 - 4 * len(lost))


@pytest.mark.slow
def test_grade_gives_its_points(course):
    (course / "modules" / ASSIGNMENT.file).write_text(ANSWER.replace(" WHERE {new}", ""), "utf-8")
    row = rows_of(workshop("grade", course.parent).stdout)[course.name]
    assert (row["warranty.py"], row["warranty.py points"], row["chat"]) == ("failed", "16", "todo")
