from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import console
from workshop.errors import WorkshopError


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)]) -> None:
    """Write a fresh course folder."""
    from workshop.exercises.generate import learner_files
    from workshop.exercises.restore import write_files
    from workshop.exercises.update import manifest

    if (folder / "modules").exists():
        raise WorkshopError(f"{folder} already has a course. `workshop update` renews it.")
    fresh = {f"modules/{name}": content for name, content in learner_files().items()}
    write_files(folder, fresh | manifest(fresh))
    console().print(f"The course is in {folder}. Go there and run: workshop start")
