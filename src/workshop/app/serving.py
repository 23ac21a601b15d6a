"""The server's side of `start`: take a port, and say so when ready."""

import asyncio
import contextlib
import os
import socket
import sys
from collections.abc import Awaitable, Callable

import uvicorn
from starlette.types import ASGIApp

from workshop.app.access import Binding, protected, requested_binding
from workshop.environment import prepare_environment
from workshop.errors import WorkshopError
from workshop.processes.ports import listen
from workshop.processes.servers import PORT_VARIABLE, READY
from workshop.tracing.tool_spans import trace_mcp_server


def serve_http(app: ASGIApp, path: str = "") -> None:
    """Serve a web app on `--port`, or on any free port, until Ctrl+C."""

    if "mcp.server.fastmcp" in sys.modules:
        trace_mcp_server()

    async def build(_url: str) -> ASGIApp:
        return app

    serve_app(build, path)


def serve_app(build: Callable[[str], Awaitable[ASGIApp]], path: str = "") -> None:
    """Serve an app that needs its own address, or the event loop, to be built."""
    try:
        prepare_environment()
        with _listen(requested_binding()) as listener, contextlib.suppress(KeyboardInterrupt):
            asyncio.run(_serve(build, listener, path))
    except WorkshopError as error:
        sys.exit(str(error))


def _listen(asked: Binding) -> socket.socket:
    if asked.port:
        return listen(asked.host, asked.port)
    try:  # a server that is started again would like its old address
        return listen(asked.host, int(os.environ.get(PORT_VARIABLE, 0)))
    except WorkshopError:
        return listen(asked.host)


async def _serve(
    build: Callable[[str], Awaitable[ASGIApp]], listener: socket.socket, path: str
) -> None:
    asked = requested_binding()
    url = asked.public_url or f"http://{asked.host}:{listener.getsockname()[1]}{path}"

    class Announcing(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                print(f"{READY}{url}", flush=True)

    app = protected(await build(url), asked.token)
    # Clients drop idle connections after 5 seconds. Outlasting them avoids a race at that moment.
    config = uvicorn.Config(app, timeout_keep_alive=60, timeout_graceful_shutdown=1)
    await Announcing(config).serve([listener])
