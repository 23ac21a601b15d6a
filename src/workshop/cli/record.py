from typing import Annotated

import typer

from workshop.app.output import console
from workshop.errors import WorkshopError
from workshop.paths import INSTALLED
from workshop.settings import home, read_settings


def record(
    which: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...",
            help="Record these even if not stale: a module, lesson, capstone, demo or desk.",
        ),
    ] = None,
) -> None:
    """For authors: make the stale recordings again, on the configured model."""
    if INSTALLED:
        raise WorkshopError("`workshop record` is for authors, and needs a clone of the course.")
    from workshop.cli.arguments import module_argument
    from workshop.models.local import shared_server
    from workshop.system import recordings

    out, settings = console(), read_settings()
    known = recordings.names()
    named = [name if name in known else str(module_argument(name)) for name in which or []]
    if unknown := set(named) - set(known):
        raise typer.BadParameter(f"{unknown.pop()} has no recording.")
    if not settings.model_is_live:
        raise WorkshopError("Only a real model is recorded. Set WORKSHOP_MODEL, such as to local.")
    shared_server.prepare(settings)
    for name in named or filter(recordings.is_stale, known):
        with out.status(f"Recording {name}"):
            recordings.record(name, settings.model)
        out.print(f"Recorded {name}. Read its run against the prose, in {home('recording')}")
    out.print("Now run `workshop build --all`.")
