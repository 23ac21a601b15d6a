"""How far a learner is, from the files that they saved."""

import re
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from workshop.course.execute import execute
from workshop.course.generate import notebook_bytes, notebook_from
from workshop.course.manifest import is_new_to
from workshop.course.renamed import copies_of
from workshop.errors import WorkshopError, quoted
from workshop.exercises.blanks import blank
from workshop.exercises.catalogue import Exercise, all_lessons
from workshop.exercises.verdict import Verdict, crash_kind, verdicts_in
from workshop.paths import course_folder

# A check must not install anything, leave the notebook's folder, or join a class a second time.
_SETUP_LINE = re.compile(
    r"^( *)(?:[%!]pip .*|workshop\.(?:setup_hosted|join_class)\(.*\).*)$", re.M
)


def check_notebook(path: Path, exercises: list[Exercise]) -> list[Verdict]:
    """The verdicts on one notebook's exercises, by running it as it was saved."""
    try:
        if not (saved := path if path.exists() else _renamed(path, exercises)):
            return _missing(exercises)
        notebook = _read_code(saved)
    except WorkshopError as error:
        return _all_fail(exercises, str(error), "File missing")
    except (OSError, ValueError, AttributeError, TypeError, nbformat.ValidationError):
        advice = f"`workshop reset {exercises[0].number}` backs it up and writes a new one."
        return _all_fail(exercises, f"{path.name} cannot be read. {advice}", "File damaged")
    if _is_untouched(notebook, path.parent, exercises):
        return [Verdict(exercise.id, "todo") for exercise in exercises]
    while notebook.cells and "check(" not in notebook.cells[-1].source:
        notebook.cells.pop()
    try:
        execute(notebook, path.parent)
    except (DeadKernelError, CellTimeoutError):
        unreached = "The notebook's kernel stopped before this check. Run it in JupyterLab."
    else:
        unreached = "Its check is no longer in the notebook, or did not run."
    found = {verdict.id: verdict for verdict in _verdicts(notebook)}
    return [
        found.get(e.id)
        or _error_near(notebook, e.id)
        or Verdict(e.id, "failed", unreached, kind="Check did not run")
        for e in exercises
    ]


def _all_fail(exercises: list[Exercise], message: str, kind: str) -> list[Verdict]:
    return [Verdict(exercise.id, "failed", message, kind=kind) for exercise in exercises]


def _read_code(path: Path) -> NotebookNode:
    """Only the code, so that whatever else an editor added or left out does not matter."""
    saved = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    code = [cell.get("source") or "" for cell in saved.cells if cell.get("cell_type") == "code"]
    return new_notebook(cells=[new_code_cell(_SETUP_LINE.sub(r"\1pass", text)) for text in code])


def _renamed(path: Path, exercises: list[Exercise]) -> Path | None:
    """The one other notebook in the folder that is a copy of this lesson, if any."""
    fresh = notebook_bytes(notebook_from(exercises[0].lesson, blank))
    found = copies_of(path, fresh, {f"{lesson.stem}.ipynb" for lesson in all_lessons()})
    if len(found) > 1:
        advice = f"Give that name to the one to check: {', '.join(p.name for p in found)}."
        raise WorkshopError(f"{path.name} is missing. {advice}")
    return found[0] if found else None


def _missing(exercises: list[Exercise]) -> list[Verdict]:
    """A deleted notebook fails. One that is newer than the learner's folder is still to do."""
    first = exercises[0]
    name = Path(first.notebook).name
    if is_new_to(course_folder(), f"{first.tree}/{first.notebook}"):
        said = f"{name} is not in this folder yet. `workshop update` adds it."
        return [Verdict(exercise.id, "todo", said) for exercise in exercises]
    said = f"{name} is missing. `workshop reset {first.number}` writes a new one."
    return _all_fail(exercises, said, "File missing")


def _verdicts(notebook: NotebookNode) -> Iterator[Verdict]:
    """A cell that had to be interrupted fails the next check, since it would block the learner."""
    runaway = None
    for cell in notebook.cells:
        if any(out.get("ename") in ("KeyboardInterrupt", "CancelledError") for out in cell.outputs):
            runaway = quoted(cell.source.strip().partition("\n")[0], 60)
        for verdict in verdicts_in(NotebookNode(cells=[cell])):
            if runaway:
                message = (
                    f"An earlier cell did not finish, so it was interrupted. It starts with {runaway}. "
                    f"Look in it for a loop that never ends.\n{verdict.message}"
                )
                verdict, runaway = (
                    Verdict(verdict.id, "failed", message.strip(), kind="Does not finish"),
                    None,
                )
            yield verdict


def _code(notebook: NotebookNode) -> list[str]:
    return [c.source for c in notebook.cells if c.cell_type == "code" and c.source.strip()]


def _is_untouched(notebook: NotebookNode, folder: Path, exercises: list[Exercise]) -> bool:
    if _code(notebook) != _code(notebook_from(exercises[0].lesson, blank)):
        return False
    scripts = {folder / e.id: blank(e.solution).encode() for e in exercises if e.is_script}
    return all(path.is_file() and path.read_bytes() == new for path, new in scripts.items())


def _error_near(notebook: NotebookNode, name: str) -> Verdict | None:
    for cell in notebook.cells:
        for output in cell.outputs if name in cell.source else []:
            if output.output_type == "error":
                message = f"Its cell does not run. {output.ename}: {output.evalue}"
                return Verdict(name, "failed", message, kind=crash_kind(output.ename))
    return None
