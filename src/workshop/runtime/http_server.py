"""The server's side of `start`: take a loopback port, and say so when ready."""

import argparse
import asyncio
import contextlib
import os
import socket
import sys
from collections.abc import Awaitable, Callable

import uvicorn
from starlette.types import ASGIApp

from workshop.errors import WorkshopError
from workshop.runtime.servers import PORT_VARIABLE, READY

HOST = "127.0.0.1"


def serve_http(app: ASGIApp, path: str = "") -> None:
    """Serve a web app on `--port`, or on any free port, until Ctrl+C."""

    async def build(_url: str) -> ASGIApp:
        return app

    serve_built(build, path)


def serve_built(build: Callable[[str], Awaitable[ASGIApp]], path: str = "") -> None:
    """Serve an app that needs its own address, or the event loop, to be built."""
    try:
        with _listen(_asked_port()) as listener, contextlib.suppress(KeyboardInterrupt):
            asyncio.run(_serve(build, listener, path))
    except WorkshopError as error:
        sys.exit(str(error))


def _asked_port() -> int:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--port", type=int, default=0, help="default: any free port")
    port = parser.parse_known_args()[0].port
    if not 0 <= port <= 65535:
        parser.error("--port takes a number up to 65535")
    return port


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port or int(os.environ.get(PORT_VARIABLE, 0))))
    except OSError:
        if port:
            raise WorkshopError(f"Port {port} is taken. Choose another with --port.") from None
        listener = socket.create_server((HOST, 0))
    # asyncio sets this only on sockets that it made; without it, small replies wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def _serve(
    build: Callable[[str], Awaitable[ASGIApp]], listener: socket.socket, path: str
) -> None:
    url = f"http://{HOST}:{listener.getsockname()[1]}{path}"

    class Announcing(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                print(f"{READY}{url}", flush=True)

    # Clients drop idle connections after 5 seconds. Outlasting them avoids a race at that moment.
    config = uvicorn.Config(await build(url), timeout_keep_alive=60, timeout_graceful_shutdown=1)
    await Announcing(config).serve([listener])
