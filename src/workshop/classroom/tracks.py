"""A track: the lessons that a class takes, in order, from a text file with one on each line."""

import json
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path, PurePosixPath
from typing import Any

from workshop.errors import WorkshopError, quoted
from workshop.exercises.catalogue import (
    Exercise,
    all_exercises,
    all_lessons,
    lesson_kind,
    lesson_name,
    lessons,
)
from workshop.exercises.results import read_progress
from workshop.paths import SOLUTIONS, course_folder, module_names
from workshop.settings import home, read_settings

SETTING = "WORKSHOP_TRACK"
SHIPPED = SOLUTIONS / "tracks"
WHOLE_COURSE = "all"
MAX_BYTES = 100_000


@dataclass(frozen=True)
class Track:
    title: str
    lessons: tuple[Path, ...]

    @property
    def exercises(self) -> list[Exercise]:
        known = all_exercises().values()
        return [e for lesson in self.lessons for e in known if e.lesson == lesson]

    def as_json(self) -> dict[str, Any]:
        return {"title": self.title, "lessons": [lesson_name(path) for path in self.lessons]}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Track | None":
        # It may come from another version of the course, with lessons that this one lacks.
        known = {lesson_name(path): path for path in all_lessons()}
        found = tuple(known[name] for name in stored["lessons"] if name in known)
        return cls(stored["title"], found) if found else None

    def after(self, lesson: Path) -> Path | None:
        """The next lesson. From one that is not on the track, the first in a later module."""
        path = self.lessons
        if self == whole_course():  # its other lessons are optional
            path = tuple(one for one in path if lesson_kind(one) in ("core", "quiz"))
        if lesson in path:
            return next(iter(path[path.index(lesson) + 1 :]), None)
        return next((one for one in path if one.parent.name > lesson.parent.name), None)

    def as_text(self) -> str:
        return "\n".join([f"# {self.title}", *map(lesson_name, self.lessons)])


def whole_course() -> Track:
    """The modules. The assignment and the capstones are taken only when they are asked for."""
    in_modules = (path for path in lessons() if path.parent.name in module_names())
    return Track("The whole course", tuple(in_modules))


def current_track(asked: str | None = None) -> Track:
    return chosen_track(asked) or _class_track() or whole_course()


def chosen_track(asked: str | None = None) -> Track | None:
    """The first of: `--track`, WORKSHOP_TRACK and `track.txt`."""
    settings, own = read_settings(), course_folder() / "track.txt"
    if asked:
        return _find(asked, Path(asked))
    if name := settings.get(SETTING):
        return _find(name, settings.path(name))
    return read_track(own) if own.is_file() else None


def _class_track() -> Track | None:
    try:
        joined = read_progress(home()).joined
    except (WorkshopError, OSError):  # `record` reports this, and checks must still run
        return None
    return Track.from_json(joined.track) if joined else None


def _find(name: str, path: Path) -> Track:
    shipped = {file.stem: file for file in sorted(SHIPPED.glob("*.txt"))}
    if name == WHOLE_COURSE:
        return whole_course()
    if name in shipped or path.is_file():
        return read_track(shipped.get(name, path))
    choices = ", ".join([*shipped, WHOLE_COURSE])
    raise WorkshopError(f"There is no track {name!r}. Give a file, or one of: {choices}.")


def read_track(path: Path) -> Track:
    """A `#` starts a comment. If the first line is one, it is the title."""
    if path.stat().st_size > MAX_BYTES:
        raise WorkshopError(f"{path} is over {MAX_BYTES} bytes, so it is not a list of lessons.")
    raw = path.read_bytes()
    lines = raw.decode(json.detect_encoding(raw), "replace").splitlines()
    found = [
        find_lesson(name, f"{path.name}, line {number}")
        for number, line in enumerate(lines, 1)
        if (name := line.partition("#")[0].strip())
    ]
    if not found:
        raise WorkshopError(f"{path} lists no lessons. Write one on each line: core_agent_loop")
    first = next(line.strip() for line in lines if line.strip())
    title = first.lstrip("# ") if first.startswith("#") else path.stem
    return Track(title, tuple(dict.fromkeys(found)))


def find_lesson(typed: str, where: str) -> Path:
    """From a lesson's name, or from its path as JupyterLab or Explorer copies it."""
    parts = PurePosixPath(typed.strip("\"'").replace("\\", "/").lower()).parts or ("",)
    stem = parts[-1].removesuffix(".ipynb").removesuffix(".md").replace("-", "_")
    found = [path for path in all_lessons() if path.stem.lower() == stem]
    found = [path for path in found if path.parent.name.lower() in parts] or found
    if len(found) == 1:
        return found[0]
    if found:
        raise WorkshopError(f"{where}: which {stem}? Write {' or '.join(map(lesson_name, found))}.")
    near = get_close_matches(stem, [path.stem for path in all_lessons()], n=1)
    advice = f"Did you mean {near[0]}?" if near else "Use a notebook's name: core_agent_loop"
    raise WorkshopError(f"{where}: there is no lesson {quoted(typed, 60)}. {advice}")
