"""Mends, once, what the libraries get wrong in notebooks."""

import asyncio
from functools import cache

from workshop.runtime import launch


@cache
def keep_cells_interruptible() -> None:
    """ipykernel queues an interrupt without waking its loop, so an idle `await` never sees it."""
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:
        return

    def tick() -> None:
        loop.call_later(0.2, tick)

    tick()


@cache
def give_stdio_servers_a_log() -> None:
    """By default a stdio server inherits `sys.stderr`, which in a kernel is not a real file."""
    from mcp.client.stdio import stdio_client

    log = launch.new_log("stdio").open("a", encoding="utf-8")
    stdio_client.__wrapped__.__defaults__ = (log,)  # type: ignore[attr-defined]
