"""How far a learner is, from the files that they saved."""

from dataclasses import replace
from pathlib import Path

import nbformat
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from workshop import moved
from workshop.exercises.blanks import blank
from workshop.exercises.catalogue import Exercise
from workshop.exercises.execute import execute
from workshop.exercises.generate import notebook_from
from workshop.exercises.verdict import Verdict, verdicts_in


def check_notebook(path: Path, exercises: list[Exercise]) -> list[Verdict]:
    """The verdicts on one notebook's exercises, by running it as it was saved."""
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    except (OSError, ValueError, AttributeError, nbformat.ValidationError):
        advice = f"`workshop reset {exercises[0].number}` backs it up and writes a new one."
        return [Verdict(e.id, "failed", f"{path.name} cannot be read. {advice}") for e in exercises]
    if _is_untouched(notebook, path.parent, exercises):
        return [Verdict(exercise.id, "todo") for exercise in exercises]
    while notebook.cells and "check(" not in notebook.cells[-1].source:
        notebook.cells.pop()
    for cell in _code_cells(notebook):
        cell.outputs = []
    try:
        execute(notebook, path.parent)
    except (DeadKernelError, CellTimeoutError):
        unreached = "The notebook's kernel stopped before this check. Run it in JupyterLab."
    else:
        unreached = "Its check is no longer in the notebook, or did not run."
    verdicts = [replace(v, id=moved.EXERCISES.get(v.id, v.id)) for v in verdicts_in(notebook)]
    found = {verdict.id: verdict for verdict in verdicts}
    return [
        found.get(e.id) or Verdict(e.id, "failed", _error_near(notebook, e.id) or unreached)
        for e in exercises
    ]


def _code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]


def _is_untouched(notebook: NotebookNode, folder: Path, exercises: list[Exercise]) -> bool:
    fresh = notebook_from(exercises[0].lesson, blank)
    if [c.source for c in _code_cells(notebook)] != [c.source for c in _code_cells(fresh)]:
        return False
    scripts = {folder / e.id: blank(e.solution).encode() for e in exercises if e.is_script}
    return all(path.is_file() and path.read_bytes() == new for path, new in scripts.items())


def _error_near(notebook: NotebookNode, name: str) -> str | None:
    for cell in _code_cells(notebook):
        for output in cell.outputs if name in cell.source else []:
            if output.output_type == "error":
                return f"Its cell does not run. {output.ename}: {output.evalue}"
    return None
