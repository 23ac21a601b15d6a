"""Finding an exercise's check, in `checks/` or `checks.py` beside its lesson."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from zlib import crc32

from workshop.errors import WorkshopError
from workshop.exercises.capstones import require_capstone
from workshop.exercises.catalogue import Exercise
from workshop.exercises.kit.checks import CHECKS, Check
from workshop.paths import CHECKS_FOLDER


def check_for(exercise: Exercise) -> Check:
    if exercise.in_capstone:
        require_capstone(exercise.module)
    folder, name = exercise.lesson.with_name(CHECKS_FOLDER), exercise.id
    for file in [*sorted(folder.glob("*.py")), folder.with_suffix(".py")]:
        if name not in CHECKS and _may_hold_check(file, name):
            _import(file)
    if name not in CHECKS:
        raise WorkshopError(
            f'{name} has no check. Write @checks("{name}", …) in a file in {folder}.'
        )
    return CHECKS[name]


def _may_hold_check(file: Path, name: str) -> bool:
    """Other files are not run: they may be servers that a check starts, or slow to import."""
    code = file.read_text(encoding="utf-8") if file.is_file() else ""
    return "checks(" in code and name in code


def _import(file: Path) -> None:
    """The file's folder becomes a package, so that `from .helpers import …` works in it."""
    package = f"workshop_checks_{crc32(bytes(file.parent))}"
    spec = ModuleSpec(package, None)
    spec.submodule_search_locations = [str(file.parent)]
    sys.modules.setdefault(package, module_from_spec(spec))
    import_module(f"{package}.{file.stem}")
