"""Where the course's files are."""

import os
from pathlib import Path

from workshop.errors import WorkshopError

__all__ = ["COURSE_VARIABLE", "course_folder", "script"]

_PACKAGE = Path(__file__).resolve().parent
INSTALLED = (_PACKAGE / "solutions").is_dir()
SOLUTIONS = _PACKAGE / "solutions" if INSTALLED else _PACKAGE.parents[1] / "solutions"
CAPSTONES = SOLUTIONS.parent / "capstones"
"""Only a clone has this folder."""
PROJECT_TEMPLATE = SOLUTIONS.parent / "template"
"""What `workshop new` puts around the support desk's package."""
ENV_EXAMPLE = _PACKAGE / "env.example" if INSTALLED else SOLUTIONS.parent / ".env.example"
AGENTS_FILE = SOLUTIONS.parent / "AGENTS.md"
"""Asks a learner's coding assistant for hints before solutions."""
CHECKS_FOLDER = "checks"
"""Beside a lesson: its checks, their sample answers and its recordings. Learners get no copy."""

# How a process tells its children which course folder, and which learner's scripts, to use.
COURSE_VARIABLE = "WORKSHOP_COURSE"
MINE_VARIABLE = "WORKSHOP_MINE"


def module_names() -> list[str]:
    """The modules' folder names, in teaching order."""
    return sorted(folder.name for folder in SOLUTIONS.glob("[0-9][0-9]_*"))


def capstone_names() -> list[str]:
    return sorted(folder.parent.name for folder in CAPSTONES.glob("*/solution"))


def is_checks(name: Path) -> bool:
    """Whether a path from `solutions/` is in a lesson's `checks/`, or is its `checks.py`."""
    return any(part in (CHECKS_FOLDER, f"{CHECKS_FOLDER}.py") for part in name.parts[:2])


def course_folder() -> Path:
    """The folder with the learner's `modules/` and `.env`."""
    if given := os.environ.get(COURSE_VARIABLE):
        return Path(given)
    here = Path.cwd()
    names = module_names()
    for folder in (here, *here.parents):
        if any((folder / "modules" / name).is_dir() for name in names):
            return folder
    return here if INSTALLED else SOLUTIONS.parent


def script(name: str) -> Path:
    """The finished script of any module, such as `05_mcp/math_server.py`.

    Under `workshop demo --mine`, it is the learner's own if that passed its check.
    """
    if name in os.environ.get(MINE_VARIABLE, "").split(","):
        return course_folder() / "modules" / name
    if not (SOLUTIONS / name).is_file():
        raise WorkshopError(
            f"The course has no script {name!r}. Give its module too: '05_mcp/math_server.py'."
        )
    return SOLUTIONS / name
