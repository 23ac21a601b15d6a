from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import console
from workshop.errors import WorkshopError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)]) -> None:
    """Write a fresh course folder."""
    from workshop.exercises.generate import learner_files
    from workshop.exercises.restore import restore

    if (folder / "modules").exists():
        raise WorkshopError(f"{folder} already has a course. `workshop reset NN` renews a module.")
    restore(folder / "modules", learner_files())
    console().print(f"The course is in {folder}. Go there and run: workshop start")
