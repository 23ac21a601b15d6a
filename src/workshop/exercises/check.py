"""`check`, as lessons call it."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from workshop.errors import WorkshopError
from workshop.exercises.catalogue import Exercise, find_exercise
from workshop.exercises.judge import hints_for, judge
from workshop.exercises.reporting import record
from workshop.exercises.stale_definitions import FAILED_DEFINITIONS
from workshop.exercises.verdict import METADATA_KEY, Verdict, crash_kind, verdict_view
from workshop.paths import SOLUTIONS, course_folder
from workshop.views.display import emit

# Each reference solution that was returned, with the attempt that it replaced.
# Without this, running `f = check(f)` a second time would check the reference, and pass.
_references: list[tuple[Any, Any]] = []


def check(attempt: Any) -> Any:
    """Check an exercise. Returns yours if it passes, else the reference, and says which.

    Give it the function, tool or class that you wrote, or the name of a script.
    """
    attempt = next((mine for given, mine in _references if given is attempt), attempt)
    exercise = find_exercise(_name_of(attempt))
    if exercise.is_script:
        attempt = _own_script(exercise)
    if exercise.id in FAILED_DEFINITIONS:
        error, said = FAILED_DEFINITIONS[exercise.id]
        message = f"Its cell does not run. {said}\nFix that cell, and run it before this one."
        verdict = Verdict(exercise.id, "failed", message, kind=crash_kind(error))
    else:
        verdict = judge(exercise, attempt)
    view = verdict_view(verdict, hints_for(exercise), exercise.has_solution)
    emit(view, {METADATA_KEY: asdict(verdict)})
    if not _in_solutions(exercise):
        record([verdict])
    if verdict.status == "passed":
        return attempt
    if exercise.is_script:
        return SOLUTIONS / exercise.file
    # The reference runs with the notebook's globals, so it uses the learner's earlier work.
    notebook = sys._getframe(1).f_globals
    defined: dict[str, Any] = {}
    exec(compile(exercise.solution, "<reference>", "exec"), notebook, defined)
    for name in defined.keys() - notebook.keys():  # the imports of a cell that did not run
        notebook[name] = defined[name]
    _references.append((defined[exercise.id], attempt))
    return defined[exercise.id]


def _in_solutions(exercise: Exercise) -> bool:
    """Running a finished notebook is not the learner's progress."""
    return Path.cwd().resolve() == exercise.lesson.parent


def _name_of(attempt: Any) -> str:
    if isinstance(attempt, str | Path):
        if not str(attempt).endswith(".py"):
            raise WorkshopError("Give check the function itself, without quotes or a call.")
        return Path(attempt).name
    name = getattr(attempt, "__name__", None) or getattr(attempt, "name", None)
    if not isinstance(name, str):
        raise WorkshopError("Give check the function itself, not the result of calling it.")
    return name


def _own_script(exercise: Exercise) -> Path:
    beside_notebook = Path.cwd().name == exercise.module
    return (Path.cwd().parent if beside_notebook else course_folder() / "modules") / exercise.file
