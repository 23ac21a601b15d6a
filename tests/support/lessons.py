"""What is asked of every lesson, in a module or a capstone."""

import runpy

import pytest
from nbformat.v4 import new_code_cell

from workshop.course.execute import errors_in, execute
from workshop.course.generate import notebook_from
from workshop.exercises.blanks import blank
from workshop.exercises.catalogue import all_exercises
from workshop.exercises.judge import hints_for
from workshop.exercises.verdict import verdicts_in
from workshop.paths import CAPSTONES, CHECKS_FOLDER


def mistaken(exercise, old, new):
    assert old in exercise.solution, f"{exercise.id} no longer has {old!r}"
    return exercise.solution.replace(old, new)


def exercises_of(lesson):
    return [exercise for exercise in all_exercises().values() if exercise.lesson == lesson]


def sample_answers(lessons, table):
    """The `WRONG` or the `SOUND` answers in these lessons' folders, by exercise."""
    folders = sorted({lesson.with_name(CHECKS_FOLDER) for lesson in lessons})
    files = [file for folder in folders for file in sorted(folder.glob("*answers.py"))]
    return {k: v for file in files for k, v in runpy.run_path(file).get(table, {}).items()}


def assert_hints_and_mistakes(exercises, wrong):
    assert set(wrong) == {exercise.id for exercise in exercises}
    for exercise in exercises:
        assert len(wrong[exercise.id]) >= 2
        assert len({text for _, text in hints_for(exercise) if text}) == 3


def assert_each_mistake_is_explained(
    lesson,
    folder,
):
    """Runs the lesson unsolved, then each mistake and each solution through its check."""
    notebook, own = notebook_from(lesson, blank), exercises_of(lesson)
    wrong, sound = sample_answers([lesson], "WRONG"), sample_answers([lesson], "SOUND")
    expected = [(exercise.id, "todo", "") for exercise in own]
    for exercise in (exercise for exercise in own if not exercise.is_script):
        attempts = [
            (mistaken(exercise, *edit), "failed", said) for *edit, said in wrong[exercise.id]
        ]
        for edit in sound.get(exercise.id, []):
            attempts.append((mistaken(exercise, *edit), "passed", ""))
        for code, status, said in [*attempts, (exercise.solution, "passed", "")]:
            # Checked twice: the second time must not mistake the reference for the attempt.
            again = 2 if code is attempts[0][0] else 1
            checks = [f"{exercise.id} = check({exercise.id})"] * again
            notebook.cells += map(new_code_cell, [code, *checks])
            expected += [(exercise.id, status, said)] * again

    execute(notebook, folder)

    assert errors_in(notebook) == [], errors_in(notebook)
    for verdict, (name, status, said) in zip(verdicts_in(notebook), expected, strict=True):
        assert (verdict.id, verdict.status) == (name, status), (said, verdict)
        assert said in verdict.message, (said, verdict)


def assert_cells_run_twice(lesson, folder):
    notebook = notebook_from(lesson, blank)
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    notebook.cells = [new_code_cell(source) for source in sources for _ in range(2)]
    errors = errors_in(execute(notebook, folder))
    assert errors == [], errors


def capstone_lesson_tests(name):
    capstone = CAPSTONES / name
    lesson = capstone / "solution" / f"{name}.md"

    @pytest.mark.parametrize("how", ["mistakes", pytest.param("twice", marks=pytest.mark.repeats)])
    def test(how):
        if how == "twice":
            return assert_cells_run_twice(lesson, capstone / "lesson")
        wrong = sample_answers([lesson], "WRONG")
        assert len(wrong) >= 3
        assert_hints_and_mistakes(exercises_of(lesson), wrong)
        assert_each_mistake_is_explained(lesson, capstone / "lesson")

    return test
