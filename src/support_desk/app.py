"""Puts the services on one port, and starts the worker.

They call each other over HTTP, so `Settings.urls` can move any of them to another process.
"""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Sequence
from typing import Any

import uvicorn
from langchain_core.language_models import BaseChatModel
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.routing import Mount
from starlette.types import ASGIApp, Receive, Scope, Send

from support_desk import web
from support_desk.a2a_server import a2a_app
from support_desk.front_desk import SERVICE, build_front_desk
from support_desk.front_desk_a2a import FrontDeskExecutor, as_sample_customer
from support_desk.mcp_server import DeskServer
from support_desk.resources import Resources, SetupError, open_resources
from support_desk.settings import Settings
from support_desk.shop.team import SPECIALISTS, TITLE, Specialist
from support_desk.specialist import SpecialistExecutor
from support_desk.tokens import require_token
from support_desk.worker import work

MAX_REQUEST_BYTES = 100_000


class _Server(uvicorn.Server):
    def capture_signals(self) -> Any:
        """Ctrl+C is left to the program or the notebook that started the desk."""
        return contextlib.nullcontext()


@contextlib.asynccontextmanager
async def running(
    model: BaseChatModel, settings: Settings, specialists: Sequence[Specialist] = SPECIALISTS
) -> AsyncIterator[Resources]:
    """The whole desk, serving until the block ends."""
    async with contextlib.AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(settings))
        host = "127.0.0.1" if settings.host == "0.0.0.0" else settings.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        desk = await stack.enter_async_context(open_resources(model, settings, url))
        mounts, servers = [], []
        for specialist in specialists:
            servers.append(mcp := DeskServer(specialist.server, desk))
            specialist.add_tools(mcp, desk.db)
            tools = require_token(mcp.streamable_http_app(), desk.secret, specialist.server)
            executor = SpecialistExecutor(desk, specialist)
            agent = a2a_app(desk, specialist.agent, specialist.description, executor, stack)
            mounts += [Mount(f"/{specialist.server}", tools), Mount(f"/{specialist.agent}", agent)]
        front = a2a_app(desk, SERVICE, f"Support for {TITLE}.", FrontDeskExecutor(desk.db), stack)
        mounts.append(
            Mount(f"/{SERVICE}", as_sample_customer(front, desk) if settings.demo else front)
        )

        @contextlib.asynccontextmanager
        async def lifespan(app: Starlette) -> AsyncIterator[None]:
            async with contextlib.AsyncExitStack() as managers:
                for mcp in servers:
                    await managers.enter_async_context(mcp.session_manager.run())
                yield

        app = Starlette(
            routes=[*mounts, *web.routes(desk, specialists)],
            exception_handlers={ValidationError: web.bad_request},
            lifespan=lifespan,
        )
        limited = RequestBodyLimitMiddleware(_slash_optional(app, mounts), MAX_REQUEST_BYTES)
        options: Any = {"timeout_graceful_shutdown": 1, "timeout_keep_alive": 60, "ws": "none"}
        server = _Server(uvicorn.Config(limited, log_config=None, **options))
        serving = asyncio.create_task(server.serve([listener]))
        worker = asyncio.create_task(work(desk, build_front_desk(desk, specialists)))
        try:
            while not (server.started or serving.done()):
                await asyncio.sleep(0.01)
            yield desk
        finally:
            worker.cancel()
            with contextlib.suppress(asyncio.CancelledError):
                await worker
            server.should_exit = True
            await serving


def _slash_optional(app: ASGIApp, mounts: list[Mount]) -> ASGIApp:
    """Starlette finds a mounted service only by an address that ends with a slash."""

    async def routed(scope: Scope, receive: Receive, send: Send) -> None:
        if any(scope.get("path") == mount.path for mount in mounts):
            scope["path"] += "/"
        await app(scope, receive, send)

    return routed


def _listen(settings: Settings) -> socket.socket:
    try:
        listener = socket.create_server((settings.host, settings.port))
    except (OSError, OverflowError) as error:
        raise SetupError(f"Cannot listen on port {settings.port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or small replies wait 40 ms
    return listener
