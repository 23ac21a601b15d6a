"""Serving a web app from this very process, beside whatever else it does."""

import socket
import threading
from collections.abc import Callable
from dataclasses import dataclass

import uvicorn
from starlette.types import ASGIApp

from workshop.processes import browser_url, listen


@dataclass(frozen=True)
class Served:
    url: str
    server: uvicorn.Server
    thread: threading.Thread

    def stop(self) -> None:
        self.server.should_exit = True
        self.thread.join()


def serve_in_thread(
    build: Callable[[str], ASGIApp], listener: socket.socket | None = None
) -> Served:
    """Serve what `build` makes of its own address. Requests that come early wait on the socket."""
    listener = listener or listen()
    url = browser_url(*listener.getsockname()[:2])
    config = uvicorn.Config(
        build(url), log_config=None, timeout_keep_alive=60, timeout_graceful_shutdown=1
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    return Served(url, server, thread)
