"""The kind of a mistake: a check's message, without anything that came from the learner.

A message quotes the learner's code and values. Rather than guess which parts those are, this keeps
only the phrases that stand in the course's own source, and puts an ellipsis for all the rest.
"""

import ast
import builtins
import re
from functools import cache
from itertools import groupby
from pathlib import Path

from workshop.exercises.catalogue import Exercise

MAX_LENGTH = 400

_HERE = Path(__file__).parent
_SHARED = [
    "judge",
    "../course/progress",
    "time_limit",
    "kit/checks",
    "kit/probes",
    "kit/step_limit",
]
_ERRORS = "|".join(name for name in dir(builtins) if name.endswith("Error"))
_CRASH = re.compile(rf"\b({_ERRORS})(?::|$)", re.M)


def failure_kind(exercise: Exercise, message: str) -> str:
    """A kind is its own kind, so the board can apply this again to whatever it is sent."""
    message = message.partition("\nYour code printed:")[0]
    if crash := _CRASH.search(message):
        return f"Raises {crash[1]}"
    line = re.split(r"\n|; got |(?<=[.:?]) Expected ", message)[0][: 4 * MAX_LENGTH]
    known = [False] * len(line)
    for source in [
        *exercise.lesson.parent.glob("checks.py"),
        *exercise.lesson.parent.glob("checks/*.py"),
        *(_HERE / f"{name}.py" for name in _SHARED),
    ]:
        for phrase in _phrases(source):
            for found in (
                re.finditer(re.escape(phrase), line)
                if phrase in line and "answers" not in source.stem
                else ()
            ):
                known[found.start() : found.end()] = [True] * len(phrase)
    parts = []
    for keep, run in groupby(zip(known, line, strict=True), lambda pair: pair[0]):
        text = "".join(letter for _, letter in run)
        parts.append(text if keep else "…" * bool(text.strip()))
    kind = " ".join(filter(None, parts))
    return kind if len(kind.split()) > 3 and len(kind) <= MAX_LENGTH else "A wrong result"


@cache
def _phrases(source: Path) -> set[str]:
    """The strings of a file that are sentences or parts of one. Test data has fewer words."""
    return {"Expected"} | {
        line.strip()
        for node in ast.walk(ast.parse(source.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for line in node.value.splitlines()
        if len(line.split()) >= 3
    }
