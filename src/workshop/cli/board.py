import contextlib
import time
from typing import Annotated
from urllib.parse import urlsplit

import typer

from workshop.app.output import JsonOption, PagePortOption, console, print_json
from workshop.cli.arguments import TrackOption
from workshop.processes.ports import LOOPBACK

_LABELS = {
    "board": "Your board, with names",
    "projector": "For the projector",
    "results": "Results, as CSV",
    "join": "Learners join at",
}


def board(
    track: TrackOption = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets the room's computers in.")] = LOOPBACK,
    port: PagePortOption = 0,
    public_url: Annotated[str | None, typer.Option(help="The address that learners use.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Put the last class aside.")] = False,
    as_json: JsonOption = False,
) -> None:
    """For instructors: serve a live board of who has passed and who is stuck."""
    from workshop.app.access import is_loopback
    from workshop.classroom.serving import network_addresses, serving_board
    from workshop.classroom.tracks import chosen_track

    if public_url and not urlsplit(public_url).hostname:
        raise typer.BadParameter(
            "--public-url takes a whole address, such as https://class.example"
        )
    out = console(as_json)
    with (
        contextlib.suppress(KeyboardInterrupt),
        serving_board(chosen_track(track), host, port, public_url, new) as addresses,
    ):
        for name, label in _LABELS.items():
            out.print(f"{label:<24}{addresses[name]}")
        out.print(
            "\nShow the room only the projector's page: the first and third addresses give names."
        )
        if is_loopback(host) and not public_url:
            out.print("Only this computer can join. For a room, add --host 0.0.0.0")
        elif host == "0.0.0.0" and not public_url and (others := network_addresses()[1:]):
            out.print(f"If learners cannot reach it, give --host one of: {', '.join(others)}")
        out.print(
            "Ctrl+C stops it. Start it again, and the class and its addresses are as they were."
        )
        if as_json:
            print_json(addresses)
        while True:
            time.sleep(3600)
