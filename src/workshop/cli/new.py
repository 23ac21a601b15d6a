from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import console


def new(folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)]) -> None:
    """Write the support desk as a project of your own, which needs nothing from this course."""
    from workshop.system.desk import write_project

    write_project(folder)
    console().print(f"Your project is in {folder}. Go there, read README.md and run: uv run pytest")
