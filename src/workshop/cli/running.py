"""What every command's `main` does, the capstones' too."""

import io
import sys

import typer

from workshop.errors import WorkshopError
from workshop.notices import show_remarks
from workshop.runtime.child import collect_garbage_less_often


def run_app(app: typer.Typer) -> None:
    """Run the command line, and end a failure that has an explanation with only that."""
    collect_garbage_less_often()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console that is not UTF-8 has no ✓
    show_remarks()
    try:
        app()
    except (WorkshopError, OSError) as error:
        sys.exit(f"Error: {error}")
