"""Every check against the blank and against wrong answers. nbval covers the solutions."""

import pytest
from support.lessons import (
    assert_cells_run_twice,
    assert_each_mistake_is_explained,
    assert_hints_and_mistakes,
    mistaken,
    sample_answers,
)

from workshop.exercises.catalogue import exercises, lessons
from workshop.exercises.judge import judge
from workshop.paths import SOLUTIONS

WRONG, SOUND = sample_answers(lessons(), "WRONG"), sample_answers(lessons(), "SOUND")


def learner_folder(course, lesson):
    return course / "modules" / lesson.parent.relative_to(SOLUTIONS)


def test_every_exercise_has_hints_and_two_wrong_answers():
    assert len(exercises()) >= 30
    assert_hints_and_mistakes(exercises().values(), WRONG)


@pytest.mark.mistakes
@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.stem)
def test_unsolved_it_runs_and_then_each_mistake_is_explained(course, lesson):
    assert_each_mistake_is_explained(lesson, learner_folder(course, lesson))


@pytest.mark.mistakes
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


@pytest.mark.mistakes
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [(name, *sound) for name in SOUND if name.endswith(".py") for sound in SOUND[name]],
    ids=lambda value: value[:16],
)
def test_an_unusual_but_sound_script_passes(tmp_path, name, old, new):
    exercise = exercises()[name]
    (tmp_path / name).write_text(mistaken(exercise, old, new), encoding="utf-8")
    verdict = judge(exercise, tmp_path / name)
    assert verdict.status == "passed", verdict.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_script_saved_on_windows_gets_the_same_verdict(course, encoding):
    exercise = exercises()["text_server.py"]
    path = course / "modules" / exercise.file
    for code, status in [(path.read_text(), "todo"), (exercise.solution, "passed")]:
        path.write_text(code, encoding=encoding, newline="\r\n")
        assert judge(exercise, path).status == status


@pytest.mark.repeats
@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.stem)
def test_every_cell_can_be_run_twice(course, lesson):
    assert_cells_run_twice(lesson, learner_folder(course, lesson))
