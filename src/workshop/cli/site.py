from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import console
from workshop.cli.arguments import TrackOption
from workshop.errors import WorkshopError
from workshop.paths import INSTALLED


def site(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", file_okay=False)] = Path("site"),
    track: TrackOption = None,
) -> None:
    """Build the site and the slides, and check their links."""
    if INSTALLED:
        raise WorkshopError("`workshop site` needs a clone of the course.")
    from workshop.classroom.tracks import current_track
    from workshop.course.build import is_current
    from workshop.exercises.catalogue import lessons
    from workshop.publish.site import build_site

    if not all(map(is_current, lessons())):
        raise WorkshopError("A lesson has changed since it was run. Run `workshop build` first.")
    build_site(folder, current_track(track))
    console().print(
        f"Open {folder / 'index.html'}, or {folder / 'slides/index.html'} for the slides."
    )
