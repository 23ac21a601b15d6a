"""What the welcome page calls, and each lesson's last cell: progress, joining, and what is next."""

import posixpath
from html import escape
from pathlib import Path
from urllib.parse import quote

from workshop.classroom.joining import WHAT_IS_SENT, join, leave, membership_status
from workshop.classroom.tracks import current_track, find_lesson
from workshop.exercises.catalogue import WELCOME, Exercise, lesson_title, notebook_path
from workshop.exercises.results import Progress, read_progress
from workshop.exercises.verdict import COLOURS, MARKS, PROGRESS_KEY
from workshop.settings import home
from workshop.views import view
from workshop.views.display import emit
from workshop.views.view import html_view, panel, text_block

_CELL = 'style="text-align:left;vertical-align:top;padding:.3em .8em"'


def show_progress() -> None:
    """Show the track's lessons with what is passed in each, and link to the next exercise."""
    track, progress = current_track(), read_progress(home())
    exercises = track.exercises
    left = [exercise for exercise in exercises if progress.status(exercise) != "passed"]
    passed = len(exercises) - len(left)
    text = f"{passed} of {len(exercises)} exercises passed." if passed else "Nothing passed yet."
    html = f"<b>{escape(track.title)}.</b> {text}"
    if left:
        text += f" Next: {left[0].id}."
        # To the lesson's top, because the exercise needs the cells above it.
        lesson = _link(left[0].lesson, lesson_title(left[0].lesson))
        html += f" Next: <b>{lesson}</b>. Run its cells from the top, down to {escape(left[0].id)}."
    if status := membership_status():
        text, html = f"{text}\n{status}", html + text_block(status)
    rows = "".join(
        f"<tr><td {_CELL}>{_link(lesson, lesson_title(lesson))}</td><td {_CELL}>"
        f"{' '.join(_mark(e, progress) for e in exercises if e.lesson == lesson)}</td></tr>"
        for lesson in track.lessons
    )
    table = f'<table style="font-size:inherit;margin:.5em 0;table-layout:auto">{rows}</table>'
    if len(track.lessons) > 16:
        table = f'<details><summary style="cursor:pointer">Every lesson</summary>{table}</details>'
    emit(
        html_view(text, panel(view.BLUE if left else view.GREEN, html) + table),
        {PROGRESS_KEY: True},
    )


def show_next(name: str) -> None:
    """Link to the lesson that follows this one on the learner's track."""
    track, lesson = current_track(), find_lesson(name, "show_next")
    if following := track.after(lesson):
        text = f"Next: {lesson_title(following)}"
        html = f"Next: <b>{_link(following, lesson_title(following), lesson)}</b>"
    else:
        text = "That is the last lesson of your track."
        html = f"{text} {_link(WELCOME, 'The welcome page', lesson)} shows what is left."
    emit(html_view(text, panel(view.BLUE, html)))


def join_class(address: str, name: str) -> None:
    """Report each check to an instructor's board. With no address, only say what that would send."""
    if address.strip():
        _say(join(address, name))
    else:
        _say(
            f"{membership_status() or 'You are not in a class, and nothing is sent.'}\n{WHAT_IS_SENT}"
        )


def leave_class() -> None:
    """Stop reporting."""
    _say(leave())


def _say(text: str) -> None:
    emit(html_view(text, panel(view.BLUE, text_block(text))))


def _link(lesson: Path, label: str, start: Path = WELCOME) -> str:
    path = posixpath.relpath(f"/{notebook_path(lesson)}", f"/{notebook_path(start)}/..")
    return f'<a href="{quote(path)}">{escape(label)}</a>'


def _mark(exercise: Exercise, progress: Progress) -> str:
    status = progress.status(exercise)
    style = f"color:{COLOURS[status]};white-space:nowrap;margin-right:.7em"
    return f'<span style="{style}">{MARKS[status]} {escape(exercise.id)}</span>'
