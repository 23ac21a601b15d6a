"""Running an ASGI app on uvicorn: as a script that `start` launches, or in a thread."""

import asyncio
import contextlib
import os
import socket
import sys
import threading
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

from workshop.app.access import protected, requested_binding
from workshop.environment import prepare_environment
from workshop.errors import WorkshopError
from workshop.processes.ports import LOOPBACK, browser_url, listen
from workshop.processes.servers import PORT_VARIABLE, READY
from workshop.tracing.tool_spans import trace_mcp_server


class _Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, on_ready: Callable[[], None], **options: Any) -> None:
        # Clients drop idle connections after 5 seconds. Outlasting them avoids a race at that moment.
        timeouts: dict[str, Any] = {"timeout_keep_alive": 60, "timeout_graceful_shutdown": 1}
        super().__init__(uvicorn.Config(app, **timeouts, **options))
        self.on_ready = on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self.on_ready()


def listen_on(host: str, port: int, preferred: int) -> socket.socket:
    """The port that was asked for. With none, the preferred one if it is free, or else any."""
    if not port:
        with contextlib.suppress(WorkshopError):
            return listen(host, preferred)
    return listen(host, port)


def serve_http(app: ASGIApp, path: str = "") -> None:
    """Serve a web app on `--port`, or on any free port, until Ctrl+C."""
    if is_mcp := "mcp.server.fastmcp" in sys.modules:
        trace_mcp_server()

    async def as_loopback(scope: Scope, receive: Receive, send: Send) -> None:
        # FastMCP accepts only a loopback Host header. `protected` has checked the real one.
        if scope["type"] == "http":
            MutableHeaders(scope=scope)["host"] = f"{LOOPBACK}:{scope['server'][1]}"
        await app(scope, receive, send)

    async def build(_url: str) -> ASGIApp:
        return as_loopback if is_mcp and requested_binding().token else app

    serve_app(build, path)


def serve_app(build: Callable[[str], Awaitable[ASGIApp]], path: str = "") -> None:
    """Serve an app that needs its own address, or the event loop, to be built."""

    async def serve() -> None:
        asked = requested_binding()
        # A server that is started again prefers its old address.
        with listen_on(asked.host, asked.port, int(os.environ.get(PORT_VARIABLE, 0))) as listener:
            url = asked.public_url or f"http://{asked.host}:{listener.getsockname()[1]}{path}"
            hosts = [asked.host, urlsplit(url).hostname or ""]
            app = protected(await build(url), asked.token, hosts=hosts)
            await _Server(app, lambda: print(f"{READY}{url}", flush=True)).serve([listener])

    try:
        prepare_environment()
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(serve())
    except WorkshopError as error:
        sys.exit(str(error))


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
    """Serve what `build` makes of its own address, and return once it answers."""
    listener = listener or listen()
    url, ready = browser_url(*listener.getsockname()[:2]), threading.Event()
    server = _Server(build(url), ready.set, log_config=None)
    thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    while not ready.wait(0.1):
        if not thread.is_alive():
            raise WorkshopError("The web app failed as it started. Its error is printed above.")
    return Served(url, server, thread)
