"""How far a learner is, from the files that they saved."""

import re
from collections.abc import Iterator
from contextlib import suppress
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
from workshop.exercises.results import read_progress
from workshop.exercises.verdict import Verdict, crash_kind, verdicts_in
from workshop.paths import course_folder
from workshop.settings import home

# A check must not install anything, leave the notebook's folder, or join a class a second time.
_SETUP_LINE = re.compile(
    r"^( *)(?:[%!]pip .*|workshop\.(?:setup_hosted|join_class)\(.*\).*)$", re.M
)
_BLANK = "def {}(*_, **__):\n    raise NotImplementedError"
_ENDED_KERNEL = "ended_kernel"
# What nbformat raises for JSON that is not quite a notebook.
_DAMAGED = (ValueError, AttributeError, TypeError, AssertionError, nbformat.ValidationError)
MAX_RUNS = 4


def check_notebook(path: Path, exercises: list[Exercise]) -> list[Verdict]:
    """The verdicts on one notebook's exercises, by running it as it was saved."""
    try:
        if not (saved := path if path.exists() else _renamed(path, exercises)):
            return _missing(exercises)
        notebook = _read_code(saved)
    except WorkshopError as error:
        return _all_fail(exercises, str(error), "File missing")
    except (OSError, *_DAMAGED):
        advice = f"`workshop reset {exercises[0].number}` backs it up and writes a new one."
        return _all_fail(exercises, f"{path.name} cannot be read. {advice}", "File damaged")
    if _is_untouched(notebook, path.parent, exercises):
        return [Verdict(exercise.id, "todo") for exercise in exercises]
    if _run_past_bad_cells(notebook, path.parent, exercises):
        unreached = "Its check is no longer in the notebook, or did not run."
    else:
        unreached = "The notebook's kernel stopped before this check. Run it in JupyterLab."
    found = {verdict.id: verdict for verdict in _verdicts(notebook)}
    return [
        found.get(e.id)
        or _error_near(notebook, e.id)
        or Verdict(e.id, "failed", unreached, kind="Check did not run")
        for e in exercises
    ]


def passed_since_saving(exercises: list[Exercise]) -> list[str]:
    """Of exercises that do not pass as they were saved, those that are on record as passed."""
    with suppress(WorkshopError, OSError):  # `record` has reported this
        progress = read_progress(home())
        return [exercise.id for exercise in exercises if progress.status(exercise) == "passed"]
    return []


def _run_past_bad_cells(notebook: NotebookNode, folder: Path, exercises: list[Exercise]) -> bool:
    """A cell that ends the kernel is emptied, and the notebook is run again. False if that goes on."""
    # With a blank in place of an answer, its check gives the later cells the reference solution.
    blanks = {e.id: _BLANK.format(e.id) for e in exercises if not e.is_script}
    # IPython's own exit() ends the kernel a moment later, during some innocent cell.
    first = "\n".join(["from sys import exit, exit as quit", *blanks.values()])
    notebook.cells.insert(0, new_code_cell(first))
    for _ in range(MAX_RUNS):
        started: list[NotebookNode] = []
        try:
            execute(notebook, folder, on_cell=started.append)
            return True
        except (DeadKernelError, CellTimeoutError):
            culprit = started[-1]
            culprit.metadata[_ENDED_KERNEL] = _first_line(culprit)
            checked = [name for name in blanks if f"check({name})" in culprit.source]
            culprit.source = "\n".join(f"{blanks[n]}\n{n} = check({n})" for n in checked) or "pass"
    return False


def _all_fail(exercises: list[Exercise], message: str, kind: str) -> list[Verdict]:
    return [Verdict(exercise.id, "failed", message, kind=kind) for exercise in exercises]


def _read_code(path: Path) -> NotebookNode:
    """Only the code, so that whatever else an editor added or left out does not matter."""
    saved = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    code = [cell.get("source") or "" for cell in saved.cells if cell.get("cell_type") == "code"]
    code = [_SETUP_LINE.sub(r"\1pass", text) for text in code]
    return new_notebook(cells=[new_code_cell(text) for text in _up_to_last_check(code)])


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
    """A cell that never ends, or ends the kernel, fails the next check, as it blocks the learner."""
    blocked = None
    for cell in notebook.cells:
        blocked = _blockage(cell) or blocked
        for verdict in verdicts_in(NotebookNode(cells=[cell])):
            if blocked:
                kind, message = blocked
                verdict = Verdict(
                    verdict.id, "failed", f"{message}\n{verdict.message}".strip(), kind=kind
                )
            blocked = None
            yield verdict


def _blockage(cell: NotebookNode) -> tuple[str, str] | None:
    errors = {output.get("ename") for output in cell.outputs}
    start = cell.metadata.get(_ENDED_KERNEL) or _first_line(cell)
    if _ENDED_KERNEL in cell.metadata or "SystemExit" in errors:
        return (
            "Ends the kernel",
            f"A cell calls exit(), or crashes the kernel. It starts with {start}.",
        )
    if errors & {"KeyboardInterrupt", "CancelledError"}:
        return "Does not finish", (
            f"An earlier cell did not finish, so it was interrupted. It starts with {start}. "
            "Look in it for a loop that never ends."
        )
    return None


def _first_line(cell: NotebookNode) -> str:
    return quoted(cell.source.strip().partition("\n")[0], 60)


def _up_to_last_check(code: list[str]) -> list[str]:
    return code[: max((n + 1 for n, text in enumerate(code) if "check(" in text), default=0)]


def _code(notebook: NotebookNode) -> list[str]:
    return [c.source for c in notebook.cells if c.cell_type == "code" and c.source.strip()]


def _is_untouched(notebook: NotebookNode, folder: Path, exercises: list[Exercise]) -> bool:
    if _code(notebook) != _up_to_last_check(_code(notebook_from(exercises[0].lesson, blank))):
        return False
    scripts = {folder / e.id: blank(e.solution).encode() for e in exercises if e.is_script}
    return all(
        path.is_file() and path.read_bytes().splitlines() == new.splitlines()
        for path, new in scripts.items()
    )


def _error_near(notebook: NotebookNode, name: str) -> Verdict | None:
    for cell in notebook.cells:
        for output in cell.outputs if name in cell.source else []:
            if output.output_type == "error":
                message = f"Its cell does not run. {output.ename}: {output.evalue}"
                return Verdict(name, "failed", message, kind=crash_kind(output.ename))
    return None
