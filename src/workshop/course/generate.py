"""Notebooks from lesson sources, and the learner's files from the solutions."""

import hashlib
import re
from collections.abc import Callable
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from workshop.course.quiz import CHOICE_CLASS, with_choices
from workshop.exercises.blanks import BEGIN, blank, without_markers
from workshop.exercises.catalogue import capstone_lessons, lessons
from workshop.paths import SOLUTIONS, is_checks

_FORMAT = {"extension": ".md", "format_name": "markdown", "split_at_heading": True}
_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"},
    "language_info": {"name": "python"},
}
SLIDE_MARK = re.compile(r"^<!-- (slide|also)( output)? -->\n", re.M)
NEXT_TAG = "next"
_NEXT = "**Next:** run this cell for a link to the next lesson on your track."

# On the wrong kernel `import workshop` fails, so the lesson itself must explain that error.
_GUARDED_IMPORT = """try:
    import workshop
except ImportError:
    raise ImportError("Wrong kernel. Open the course with: uv run workshop start") from None
"""


def cell_id(lesson_name: str, number: int) -> str:
    """Never change this: `workshop update` takes a cell with any other id for the learner's own."""
    return hashlib.sha1(f"{lesson_name} {number}".encode()).hexdigest()[:8]


def notebook_from(lesson: Path, change: Callable[[str], str] = str) -> NotebookNode:
    """A lesson as a notebook without outputs, the same each time it is made."""
    notebook = jupytext.reads(SLIDE_MARK.sub("", lesson.read_text(encoding="utf-8")), dict(_FORMAT))
    notebook.metadata = nbformat.from_dict(_METADATA)
    for number, cell in enumerate(notebook.cells):
        cell.id = cell_id(lesson.name, number)
        cell.metadata.pop("lines_to_next_cell", None)
        if cell.cell_type == "code":
            if BEGIN in cell.source:
                cell.metadata.tags = ["exercise"]
            cell.source = change(cell.source.replace("import workshop\n", _GUARDED_IMPORT))
        else:
            cell.source = with_choices(cell.source)
    return notebook


def solution_notebook(lesson: Path) -> NotebookNode:
    return notebook_from(lesson, without_markers)


def learner_notebook(lesson: Path) -> NotebookNode:
    """The lesson with its answers blanked. In a module, it ends with a link along the track."""
    notebook = notebook_from(lesson, blank)
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and CHOICE_CLASS in cell.source:
            cell.metadata.editable = (
                False  # or a double click would show the source, and the answers
            )
    if lesson.parent.name[:2].isdigit():
        # A lesson's own links cannot know the track, so only the last cell is called Next.
        for cell in notebook.cells:
            cell.source = cell.source.replace("**Next:**", "**Where this leads:**")
        code = f'{_GUARDED_IMPORT}\nworkshop.show_next("{lesson.parent.name}/{lesson.stem}")'
        for cell in (new_markdown_cell(_NEXT), new_code_cell(code)):
            cell.id, cell.metadata.tags = cell_id(lesson.name, len(notebook.cells)), [NEXT_TAG]
            notebook.cells.append(cell)
    return notebook


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def learner_files(solutions: Path = SOLUTIONS) -> dict[str, bytes]:
    """All that belongs in `modules/`, by relative path."""
    sources = lessons(solutions)
    files = {}
    for path in sorted(solutions.rglob("*")):
        name = path.relative_to(solutions)
        hidden = any(part.startswith((".", "__")) for part in name.parts)
        built = path.suffix == ".ipynb" and path.with_suffix(".md") in sources
        if hidden or built or path.is_dir() or is_checks(name):
            continue
        if path in sources:
            files[name.with_suffix(".ipynb").as_posix()] = notebook_bytes(learner_notebook(path))
        elif path.suffix == ".py":
            files[name.as_posix()] = blank(path.read_text(encoding="utf-8")).encode()
        else:
            files[name.as_posix()] = path.read_bytes()
    return files


def capstone_files() -> dict[str, bytes]:
    """The learner's notebooks in `capstones/`, by relative path."""
    return {
        f"{path.stem}/lesson/{path.stem}.ipynb": notebook_bytes(learner_notebook(path))
        for path in capstone_lessons()
    }
