"""Running one exercise's check on one attempt."""

import contextlib
import inspect
import io
import linecache
import traceback
from pathlib import Path
from typing import Any

from workshop.errors import describe, root_cause
from workshop.exercises.blanks import answers, blank
from workshop.exercises.catalogue import Exercise
from workshop.exercises.check_files import check_for
from workshop.exercises.common_errors import COMMON_ERRORS
from workshop.exercises.kit.checks import NotStarted, Wrong
from workshop.exercises.time_limit import TooSlow, run_limited
from workshop.exercises.verdict import Verdict, crash_kind


def hints_for(exercise: Exercise) -> list[tuple[str, str]]:
    check = check_for(exercise)
    solution = [("The solution", answers(exercise.solution))] if exercise.has_solution else []
    return [("Hint 1: a nudge", check.nudge), ("Hint 2: the approach", check.approach), *solution]


def judge(exercise: Exercise, attempt: Any) -> Verdict:
    """The verdict on a function, tool or class, or on the script at a path."""
    if isinstance(attempt, Path):
        if not attempt.is_file():
            advice = f"Run `workshop reset {exercise.number}` to get it back."
            return Verdict(
                exercise.id, "failed", f"The file is missing. {advice}", kind="File missing"
            )
        code = attempt.read_text("utf-8-sig", "replace")
        if code.split() == blank(exercise.solution).split():
            return Verdict(exercise.id, "todo", "Edit the file, save it, and run this cell again.")
    check, files, printed = check_for(exercise), _files_of(attempt), _LimitedOutput()
    points = 0
    try:
        with contextlib.redirect_stdout(printed):
            run_limited(lambda: check.run(attempt), check.seconds, files)
    except NotStarted:
        return Verdict(exercise.id, "todo")
    except TooSlow as slow:
        message, kind = f"Your code was still running {slow}", "Does not finish"
    except (Exception, SystemExit) as raised:
        error = root_cause(raised)
        if isinstance(error, NotImplementedError) and not error.args:
            return _unfinished(exercise, error)
        if isinstance(error, Wrong):
            message, points, kind = str(error), error.points, error.kind
        else:
            message, kind = _crash(error, files), crash_kind(type(error).__name__)
    else:
        score = f"{check.points} of {check.points} points." if check.points else ""
        return Verdict(exercise.id, "passed", score, check.points)
    if printed.getvalue():
        message += f"\nYour code printed:\n{printed.getvalue().rstrip()}"
    return Verdict(exercise.id, "failed", message, points, kind)


class _LimitedOutput(io.StringIO):
    """Keeps the start of what was printed: enough to debug with, too little to flood a cell."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 600 - self.tell())])
        return len(text)


def _files_of(attempt: Any) -> set[str]:
    if isinstance(attempt, Path):
        return {str(attempt.resolve())}
    parts = [attempt, getattr(attempt, "func", None), getattr(attempt, "coroutine", None)]
    if inspect.isclass(attempt):
        parts += vars(attempt).values()
    return {part.__code__.co_filename for part in parts if inspect.isfunction(part)}


def _unfinished(exercise: Exercise, error: BaseException) -> Verdict:
    """Not started if only given code precedes the placeholder. Otherwise they forgot to delete it."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    above = linecache.getline(last.filename, (last.lineno or 1) - 1).strip()
    given = {line.strip() for line in blank(exercise.solution).splitlines()} | {""}
    if above in given and not exercise.is_script:
        return Verdict(exercise.id, "todo")
    advice = "Replace it with your code, or remove it if your code is there."
    message = f"{last.name} still raises NotImplementedError. {advice}"
    return Verdict(exercise.id, "failed", message, kind=crash_kind("NotImplementedError"))


def _crash(error: BaseException, files: set[str]) -> str:
    own = [line for line in traceback.extract_tb(error.__traceback__) if line.filename in files]
    where = f"\nAt line {own[-1].lineno}: {own[-1].line}" if own and own[-1].line else ""
    said = describe(error)
    tip = next((f"\n{tip}" for text, tip in COMMON_ERRORS.items() if text in said), "")
    return f"Your code raised an error. {said[:1500]}{where}{tip}"
