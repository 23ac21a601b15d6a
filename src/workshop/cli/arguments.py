"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from workshop.errors import WorkshopError


def module_argument(typed: str | None) -> str | None:
    from workshop.exercises.catalogue import find_module

    try:
        return None if typed is None else find_module(typed)
    except WorkshopError as error:
        raise typer.BadParameter(str(error)) from None


def _server_file(path: Path | None) -> Path | None:
    if path:
        from support_desk.interop import InteropError
        from support_desk.interop.server_file import read_entries

        try:
            read_entries(path)
        except InteropError as error:
            raise typer.BadParameter(str(error)) from None
    return path


TrackOption = Annotated[
    str | None,
    typer.Option("--track", metavar="NAME", help="A track's name or file, such as three-hours."),
]

McpOption = Annotated[
    Path | None,
    typer.Option(
        "--mcp",
        metavar="FILE",
        exists=True,
        dir_okay=False,
        callback=_server_file,
        help="Also use the tools of the servers in this mcpServers file.",
    ),
]
