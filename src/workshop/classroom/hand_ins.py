"""Sorting what a learning platform delivers into one hand-in for each student."""

import re
from dataclasses import dataclass
from pathlib import Path

from workshop.errors import WorkshopError
from workshop.exercises.catalogue import all_exercises, all_lessons

# How platforms put the student in front of the file's own name.
_PLATFORMS = [
    re.compile(r"(.+_\d+)_assignsubmission_"),  # Moodle
    re.compile(r"(.+)_attempt_\d{4}-"),  # Blackboard
    re.compile(r"([^_]+)(?:_LATE)?(_\d+)_\d+_", re.I),  # Canvas
]
_ENDING = re.compile(r"(?: ?\(\d+\))?(?:\.(?:ipynb|py|zip|txt|json))+$", re.I)


@dataclass(frozen=True)
class HandIn:
    name: str
    paths: list[Path]
    """Folders, ZIP files, notebooks and scripts."""


def hand_ins(folder: Path) -> list[HandIn]:
    """Everything in the folder belongs to some row, so that nothing is passed over in silence."""
    if (folder / "modules").is_dir():
        raise WorkshopError(f"{folder} is one course folder. Give the folder that holds them all.")
    by_student: dict[str, list[Path]] = {}
    for path in sorted(folder.iterdir()):
        if not is_hidden(path.name):
            by_student.setdefault(_student(path), []).append(path)
    if not by_student:
        raise WorkshopError(f"{folder} has no hand-ins. Put each learner's work in it.")
    return [HandIn(name, paths) for name, paths in by_student.items()]


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__")) or name.lower() in ("thumbs.db", "desktop.ini")


def course_file_in(name: str) -> re.Match[str] | None:
    """Where a lesson's or a script's name stands in a file's, as in `ada_core_mcp (1).ipynb`."""
    stems = [lesson.stem for lesson in all_lessons()]
    stems += [script.removesuffix(".py") for script in all_exercises() if script.endswith(".py")]
    any_stem = "|".join(map(re.escape, sorted(stems, key=len, reverse=True)))
    return re.search(rf"(?<![^\W_])({any_stem})(?: ?\(\d+\)|-\d+\b)?(?![^\W_])", name, re.I)


def _student(path: Path) -> str:
    for pattern in _PLATFORMS:
        if found := pattern.match(path.name):
            return "".join(found.groups())
    if path.is_dir():
        return path.name
    name = _ENDING.sub("", path.name)
    if own := course_file_in(name):
        name = name[: own.start()] + name[own.end() :]
    return name.strip(" _-.") or path.name
