"""Serving the board: its port, its addresses, and starting a new class."""

import ipaddress
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from urllib.parse import urlsplit

import psutil
from filelock import FileLock, Timeout

from workshop.app.access import protected
from workshop.app.serving import listen_on, serve_in_thread
from workshop.classroom.board import MAX_BYTES, Board, addresses
from workshop.classroom.roster import open_roster
from workshop.classroom.tracks import Track, whole_course
from workshop.errors import WorkshopError
from workshop.processes.ports import LOOPBACK, browser_url
from workshop.settings import home

USUAL_PORT = 8770


def network_addresses() -> list[str]:
    """This computer's addresses. First come those in 192.168, which is usually the room's Wi-Fi."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        ipaddress.IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    usable = [str(a) for a in found if not a.is_loopback and not a.is_link_local]
    return sorted(usable, key=lambda a: (not a.startswith("192.168."), a.startswith("172.")))


@contextmanager
def serving_board(
    track: Track | None,
    host: str = LOOPBACK,
    port: int = 0,
    public_url: str | None = None,
    new: bool = False,
) -> Iterator[dict[str, str]]:
    """Serves for the length of the block, and gives the four addresses.

    With no track, the class keeps the one that it had.
    """
    path, lock = home() / "class.db", FileLock(home() / "class.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise WorkshopError("This class's board is already running. Stop that one first.") from None
    try:
        if new and path.exists():
            path.rename(path.with_stem(f"class_until_{datetime.now():%Y-%m-%d_%H%M%S_%f}"))
        with open_roster(path) as roster:
            # Once learners have joined they rely on this port, so never fall back to another.
            port = port or (roster.last_port if roster.learners() else 0)
            with listen_on(host, port, roster.last_port or USUAL_PORT) as listener:
                track = track or roster.last_track or whole_course()
                roster.remember(port := listener.getsockname()[1], track)
                own = (network_addresses() if host == "0.0.0.0" else []) or [host]
                url = (public_url or browser_url(own[0], port)).rstrip("/")
                names = [*own, urlsplit(url).hostname or ""]
                app = protected(
                    Board(roster, track, url).app, None, hosts=names, max_bytes=MAX_BYTES
                )
                served = serve_in_thread(lambda _: app, listener)
                try:
                    # Use loopback for the instructor's own pages, so their secrets stay off the network.
                    yield addresses(served.url, roster) | {"join": addresses(url, roster)["join"]}
                finally:
                    served.stop()
    finally:
        lock.release()
