"""Mends, once, what the libraries get wrong in notebooks and behind proxies."""

import asyncio
import os
from functools import cache
from urllib.request import getproxies

from workshop.runtime import launch


def keep_loopback_direct() -> None:
    """Stop a company proxy from capturing traffic between the course's own processes."""
    proxies = getproxies()
    exempt = [host for host in proxies.pop("no", "").split(",") if host]
    if not proxies or "*" in exempt:
        return
    # On macOS and Windows, setting any such variable hides the system's proxies, so keep those.
    for scheme, address in proxies.items():
        os.environ.setdefault(f"{scheme}_proxy", address)
    hosts = ",".join(dict.fromkeys([*exempt, "127.0.0.1", "localhost", "::1"]))
    os.environ["NO_PROXY"] = os.environ["no_proxy"] = hosts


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
