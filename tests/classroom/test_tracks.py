"""Tracks, quizzes, and a lesson that an instructor adds."""

import os
import shutil

import nbformat
import pytest
from support.processes import one_json_line, workshop

from workshop import WorkshopError
from workshop.classroom.tracks import SHIPPED, current_track, find_lesson, read_track
from workshop.course.generate import notebook_from
from workshop.course.quiz import with_choices
from workshop.paths import SOLUTIONS, module_names
from workshop.publish.site import _slides

TYPED = """# Café day
core_mcp   # after lunch

  "modules\\01_agent_loop\\Core_Agent_Loop.ipynb"
05_mcp/core_mcp
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_track_as_people_type_it(course, encoding):
    (course / "track.txt").write_text(TYPED, encoding, newline="\r\n")
    track = current_track()
    assert (track.title, [p.stem for p in track.lessons]) == (
        "Café day",
        ["core_mcp", "core_agent_loop"],
    )
    assert [e.id for e in track.exercises][2:4] == ["notes_server.py", "chat"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("core_mcp\ncore_a2", "line 2: there is no lesson 'core_a2'. Did you mean core_a2a?"),
        ("# Only a title", "lists no lessons"),
        ("core_mcp\n" * 20_000, "is over 100000 bytes"),
    ],
    ids=["misspelt", "empty", "huge"],
)
def test_a_bad_track_is_explained(course, text, said):
    (course / "track.txt").write_text(text)
    with pytest.raises(WorkshopError, match=said):
        current_track()


def test_the_option_comes_before_the_setting_and_that_before_the_file(course):
    (course / "track.txt").write_text(TYPED, "utf-8")
    (course / ".env").write_text("WORKSHOP_TRACK=one-day")
    assert (len(current_track().exercises), current_track("all").title) == (21, "The whole course")
    with pytest.raises(WorkshopError, match="one of: 90-minutes, .*one-day"):
        current_track("a-week")


def test_check_and_the_slides_follow_the_track(course):
    (course / "track.txt").write_text(TYPED, "utf-8")
    rows = one_json_line(workshop("check", "--json"))["exercises"]
    assert [row["module"] for row in rows] == ["05"] * 3 + ["01"] * 3
    decks = ["slides/05_mcp.html", "slides/01_agent_loop.html", "slides/index.md"]
    assert list(_slides(current_track())) == decks


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("*.txt")), ids=lambda path: path.stem)
def test_each_shipped_track_reads_and_has_an_agenda(path):
    assert read_track(path).exercises
    assert f"`{path.stem}`" in (SOLUTIONS.parent / "docs/instructors.md").read_text("utf-8")


@pytest.mark.parametrize("module", module_names())
def test_each_module_has_a_quiz_of_four_questions(module):
    [quiz] = (SOLUTIONS / module).glob("quiz_*.md")
    questions = [cell.source for cell in notebook_from(quiz).cells[1:]]
    assert [(text.count("✓ Right."), text.count("✗ No.")) for text in questions] == [(1, 2)] * 4


def test_a_question_needs_one_right_choice_and_a_to_do_list_is_left_alone():
    assert with_choices("- [ ] milk\n- [ ] eggs") == "- [ ] milk\n- [ ] eggs"
    with pytest.raises(WorkshopError, match="exactly one"):
        with_choices("- [ ] a\n  Why.\n- [ ] b\n  Why.")


@pytest.mark.slow
def test_an_instructors_own_exercise_as_the_docs_give_it(tmp_path, monkeypatch):
    for tree in ("src", "solutions", "modules"):
        shutil.copytree(SOLUTIONS.parent / tree, tmp_path / tree)
    guide = (SOLUTIONS.parent / "docs/classroom.md").read_text("utf-8")
    (own := tmp_path / "solutions/08_our_stock").mkdir()
    for name, fence in [("core_stock.md", "````"), ("checks.py", "```"), ("stock.csv", "```")]:
        block = guide.partition(f"`{name}`:\n\n{fence}")[2].partition(f"\n{fence}\n")[0]
        (own / name).write_text(block.partition("\n")[2] + "\n", "utf-8")
    (tmp_path / "track.txt").write_text("core_stock")
    monkeypatch.setenv("WORKSHOP_COURSE", str(tmp_path))
    env = {**os.environ, "PYTHONPATH": str(tmp_path / "src")}

    assert "Built solutions/08_our_stock" in workshop("build", "08", env=env).stdout
    theirs = tmp_path / "modules/08_our_stock"
    assert sorted(path.name for path in theirs.iterdir()) == ["core_stock.ipynb", "stock.csv"]
    notebook = nbformat.read(theirs / "core_stock.ipynb", 4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("raise NotImplementedError", "return 0")
    nbformat.write(notebook, theirs / "core_stock.ipynb")
    [row] = one_json_line(workshop("check", "--json", env=env))["exercises"]
    assert (row["status"], "Expected 12; got 0" in row["message"]) == ("failed", True)


@pytest.mark.parametrize(
    ("track", "lesson", "following"),
    [
        ("three-hours", "core_agent_loop", "quiz_agent_loop"),
        ("three-hours", "quiz_agent_loop", "core_mcp"),
        ("three-hours", "further_context", "core_mcp"),
        ("three-hours", "quiz_a2a", None),
        ("two-days", "quiz_orchestrator", "project_ticket"),
        ("all", "core_mcp", "quiz_mcp"),
        ("all", "quiz_mcp", "core_a2a"),
    ],
)
def test_next_keeps_to_the_track(track, lesson, following):
    found = current_track(track).after(find_lesson(lesson, "the test"))
    assert (found and found.stem) == following
