"""What every command's `main` does, the capstones' too."""

import io
import sys

import typer

from workshop.errors import WorkshopError
from workshop.notices import print_notices
from workshop.processes.child import collect_garbage_less_often


def run_app(app: typer.Typer) -> None:
    """Run the command line. An expected error prints its message, with no traceback."""
    collect_garbage_less_often()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in a code page that has no ✓.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    print_notices()
    try:
        app()
    except (WorkshopError, OSError) as error:
        sys.exit(f"Error: {error}")
