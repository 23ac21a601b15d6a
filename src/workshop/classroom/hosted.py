"""Lessons in a hosted kernel, such as Colab's, which has a notebook but no course folder."""

import os
from pathlib import Path, PurePosixPath

import nbformat

from workshop.course.generate import NEXT_TAG, learner_files, notebook_bytes
from workshop.course.manifest import write_course
from workshop.errors import WorkshopError
from workshop.exercises.catalogue import find_module
from workshop.paths import COURSE_VARIABLE

FOLDER = "agent-workshop"


def setup_hosted(module: str) -> None:
    """Write the course's files if they are not there, and go to this module's folder."""
    name = find_module(module)
    here = Path(os.environ.get(COURSE_VARIABLE, ".")).resolve()
    course = next(
        (p for p in (here, *here.parents) if (p / "modules" / name).is_dir()), here / FOLDER
    )
    if not (course / "modules").is_dir():
        write_course(course, learner_files())
    os.chdir(course / "modules" / name)
    print(f"This lesson's scripts are in {Path.cwd()}")


def setup_cell(source: str, module: str) -> str:
    """`source` is what pip installs the course from."""
    if any(letter in source for letter in '"`${}\\\n'):  # a shell or IPython would act on these
        raise WorkshopError("Give an address that pip can install from, such as git+https://…")
    return f'%pip install --quiet "{source}"\nimport workshop\n\nworkshop.setup_hosted("{module}")'


def with_setup_cells(files: dict[str, bytes], source: str) -> dict[str, bytes]:
    """Each module's notebook that has code, with the set-up cell above all of it."""
    changed = {}
    for name, content in files.items():
        path = PurePosixPath(name)
        if path.suffix == ".ipynb" and path.parent.name[:2].isdigit():
            notebook = nbformat.reads(content.decode(), 4)
            # Links to files do not work there.
            notebook.cells = [
                c for c in notebook.cells if NEXT_TAG not in c.metadata.get("tags", [])
            ]
            if any(cell.cell_type == "code" for cell in notebook.cells):
                cell = nbformat.v4.new_code_cell(
                    setup_cell(source, path.parent.name[:2]), id="hosted"
                )
                notebook.cells.insert(0, cell)
            changed[name] = notebook_bytes(notebook)
    return changed
