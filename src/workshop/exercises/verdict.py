"""A check's verdict: how it looks, and how it is found again in a notebook's outputs."""

import builtins
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Literal

from workshop.views import view
from workshop.views.view import View, html_view, panel, text_block

if TYPE_CHECKING:
    from nbformat import NotebookNode

METADATA_KEY = "workshop_verdict"
PROGRESS_KEY = "workshop_progress"
MARKS = {"passed": "✓", "failed": "✗", "todo": "○"}

_HEADLINES = {"passed": "passed", "failed": "not right yet", "todo": "not started yet"}
COLOURS = {"passed": view.GREEN, "failed": view.RED, "todo": view.GREY}


@dataclass(frozen=True)
class Verdict:
    id: str
    status: Literal["todo", "failed", "passed"]
    message: str = ""
    points: int = 0
    kind: str = ""
    """For a failure, the kind of mistake. Unlike `message`, it holds nothing of the learner's."""


def crash_kind(error_name: str) -> str:
    """Only Python's own errors are named, since the learner may have named any other."""
    return f"Raises {error_name if hasattr(builtins, error_name) else 'an error'}"


def verdicts_in(notebook: "NotebookNode") -> list[Verdict]:
    return [
        Verdict(**output.metadata[METADATA_KEY])
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if METADATA_KEY in output.get("metadata", {})
    ]


def verdict_view(verdict: Verdict, hints: list[tuple[str, str]], has_solution: bool = True) -> View:
    headline = f"{MARKS[verdict.status]} {verdict.id}: {_HEADLINES[verdict.status]}"
    passed = verdict.status == "passed"
    used = "your version" if passed else "the reference solution until yours passes"
    ending = f"The lesson goes on with {used}." if has_solution else ""
    lines = [line for line in (verdict.message, ending) if line]
    folded = ""
    # Each hint holds the next, so the solution is three deliberate clicks away.
    for title, hint in [] if passed else reversed(hints):
        is_code = has_solution and not folded
        folded = (
            f'<details style="margin:.4em 0 0"><summary style="cursor:pointer">{title}</summary>'
            f'<div style="margin-left:1.1em">{text_block(hint, code=is_code)}{folded}</div>'
            "</details>"
        )
    body = f"<b>{escape(headline)}</b>{''.join(map(text_block, lines))}{folded}"
    return html_view("\n".join([headline, *lines]), panel(COLOURS[verdict.status], body))
