"""Every check against the blank and against wrong answers. nbval covers the solutions."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from support.wrong_answers import WRONG, mistaken

from workshop.course.catalogue import exercises, lessons
from workshop.course.execute import errors_in, execute
from workshop.course.judge import hints_for, judge
from workshop.course.verdict import verdicts_in
from workshop.paths import SOLUTIONS


def learner_notebook(course, lesson):
    path = course / "modules" / lesson.relative_to(SOLUTIONS).with_suffix(".ipynb")
    return nbformat.read(path, 4), path.parent


def test_every_exercise_has_hints_and_two_wrong_answers():
    assert len(exercises()) >= 30
    assert set(WRONG) == set(exercises())
    for exercise in exercises().values():
        assert len(WRONG[exercise.id]) >= 2
        assert len({text for _, text in hints_for(exercise) if text}) == 3


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.stem)
def test_unsolved_it_runs_and_then_each_mistake_is_explained(course, lesson):
    notebook, folder = learner_notebook(course, lesson)
    own = [exercise for exercise in exercises().values() if exercise.lesson == lesson]
    expected = [(exercise.id, "todo", "") for exercise in own]
    for exercise in (exercise for exercise in own if not exercise.is_script):
        attempts = [
            (mistaken(exercise, *edit), "failed", said) for *edit, said in WRONG[exercise.id]
        ]
        for code, status, said in [*attempts, (exercise.solution, "passed", "")]:
            # Checked twice: the second time must not mistake the reference for the attempt.
            again = 2 if code is attempts[0][0] else 1
            checks = [f"{exercise.id} = check({exercise.id})"] * again
            notebook.cells += map(new_code_cell, [code, *checks])
            expected += [(exercise.id, status, said)] * again

    execute(notebook, folder)

    assert errors_in(notebook) == []
    for verdict, (name, status, said) in zip(verdicts_in(notebook), expected, strict=True):
        assert (verdict.id, verdict.status) == (name, status), verdict.message
        assert said in verdict.message


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [(name, *wrong) for name in WRONG if name.endswith(".py") for wrong in WRONG[name]],
    ids=lambda value: value[:16],
)
def test_a_mistake_in_a_script_is_explained(tmp_path, name, old, new, said):
    exercise = exercises()[name]
    (tmp_path / name).write_text(mistaken(exercise, old, new), encoding="utf-8")
    verdict = judge(exercise, tmp_path / name)
    assert verdict.status == "failed"
    assert said in verdict.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_script_saved_on_windows_gets_the_same_verdict(course, encoding):
    exercise = exercises()["text_server.py"]
    path = course / "modules" / exercise.file
    for code, status in [(path.read_text(), "todo"), (exercise.solution, "passed")]:
        path.write_text(code, encoding=encoding, newline="\r\n")
        assert judge(exercise, path).status == status


@pytest.mark.slow
@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.stem)
def test_every_cell_can_be_run_twice(course, lesson):
    notebook, folder = learner_notebook(course, lesson)
    sources = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    notebook.cells = [new_code_cell(source) for source in sources for _ in range(2)]
    assert errors_in(execute(notebook, folder)) == []
