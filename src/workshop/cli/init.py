import shutil
from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import console
from workshop.errors import WorkshopError
from workshop.paths import AGENTS_FILE


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)],
    hosted: Annotated[
        str | None,
        typer.Option(metavar="URL", help="For Colab: each notebook installs the course from here."),
    ] = None,
) -> None:
    """Write a fresh course folder."""
    from workshop.classroom.hosted import with_setup_cells
    from workshop.course.generate import learner_files
    from workshop.course.manifest import write_course

    if (folder / "modules").exists():
        raise WorkshopError(f"{folder} already has a course. `workshop update` renews it.")
    files = learner_files()
    write_course(folder, files, with_setup_cells(files, hosted) if hosted else {})
    if not (folder / AGENTS_FILE.name).exists():
        shutil.copy(AGENTS_FILE, folder)
    next_step = "Share its notebooks." if hosted else "Go there and run: workshop start"
    console().print(f"The course is in {folder}. {next_step}")
