"""For authors: bringing the built notebooks and `modules/` in line with the sources."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from workshop.course.execute import errors_in, execute
from workshop.course.generate import learner_files, notebook_bytes, solution_notebook
from workshop.errors import WorkshopError
from workshop.exercises.catalogue import find_exercise
from workshop.exercises.verdict import verdicts_in


def _sources(notebook: NotebookNode) -> list[tuple[str, str, dict]]:
    return [(cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]


def is_current(lesson: Path) -> bool:
    built = lesson.with_suffix(".ipynb")
    return built.exists() and _sources(nbformat.read(built, 4)) == _sources(
        solution_notebook(lesson)
    )


def build_lesson(lesson: Path) -> None:
    """Run a lesson and store it with its outputs, unless a cell or a check fails."""
    notebook = solution_notebook(lesson)
    metadata = dict(notebook.metadata)
    execute(notebook, lesson.parent)
    failed = [
        f"{verdict.id}: {verdict.message}"
        for verdict in verdicts_in(notebook)
        if verdict.status != ("passed" if find_exercise(verdict.id).has_solution else "todo")
    ]
    if problems := errors_in(notebook) + failed:
        raise WorkshopError(f"{lesson.parent.name}/{lesson.name} does not run:\n{problems[0]}")
    notebook.metadata = nbformat.from_dict(metadata)
    for cell in notebook.cells:
        if "outputs" in cell:
            cell.outputs = _tidy(cell.outputs)
    lesson.with_suffix(".ipynb").write_bytes(notebook_bytes(notebook))


def _tidy(outputs: list[NotebookNode]) -> list[NotebookNode]:
    """Drop stderr, and join printed text that arrived in pieces, so that builds are alike."""
    kept: list[NotebookNode] = []
    for output in outputs:
        if output.get("name") == "stdout" and kept and kept[-1].get("name") == "stdout":
            kept[-1].text += output.text
        elif output.get("name") != "stderr":
            kept.append(output)
    return kept


def stale_files(solutions: Path, modules: Path) -> list[str]:
    """The files under `modules/` that are missing, different or no longer generated."""
    wanted = learner_files(solutions)
    present = {
        path.relative_to(modules).as_posix(): path.read_bytes()
        for path in modules.rglob("[!.]*")
        if path.is_file() and not path.parent.name.startswith((".", "__"))
    }
    return sorted(name for name in wanted | present if wanted.get(name) != present.get(name))
