"""A slide shows what it speaks of."""

import pytest

from workshop.exercises.catalogue import exercises, lesson_kind, lessons
from workshop.publish.slides import deck

TAUGHT = [lesson for lesson in lessons() if lesson_kind(lesson) in ("core", "project", "lab")]


@pytest.mark.parametrize("lesson", TAUGHT, ids=lambda lesson: lesson.stem)
def test_a_deck_opens_with_its_goals_and_names_each_function_to_write(lesson):
    slides = deck(lesson)
    assert slides[0].blocks[0].startswith("**By the end you can**")
    shown = [slide.blocks[0] for slide in slides if slide.title.startswith("Exercise")]
    own = [exercise for exercise in exercises().values() if exercise.lesson == lesson]
    for exercise, first in zip(own, shown, strict=True):
        assert exercise.id in first


@pytest.mark.parametrize(
    ("name", "mention", "shown"),
    [
        ("core_react", "This pattern is called", "Action: crates_in"),
        ("core_react", "Only `max_turns` stopped it", "No final answer after 3 turns"),
        ("core_stategraph", '"Woke up" is gone', "diary.invoke"),
        ("core_mcp", "This is SmolLM3-3B's recorded run", "convert_time"),
        ("core_a2a", "What comes back is not a string", "TASK_STATE_COMPLETED"),
        ("core_a2a", "Step along the wire", "ws-steps"),
    ],
)
def test_prose_is_on_one_slide_with_its_subject(name, mention, shown):
    [lesson] = [lesson for lesson in TAUGHT if lesson.stem == name]
    texts = [" ".join(" ".join(slide.blocks).split()) for slide in deck(lesson)]
    [text] = [text for text in texts if mention in text]
    assert shown in text
