"""Puts the services on one port, and starts the worker.

They call each other over HTTP, so `Settings.urls` can move any of them to another process.
"""

import asyncio
import contextlib
import socket
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from typing import Any

import uvicorn
from langchain_core.language_models import BaseChatModel
from pydantic import ValidationError
from starlette.applications import Starlette
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.routing import Mount
from starlette.types import ASGIApp, Receive, Scope, Send

from support_desk import delegation, demo, outside_agent, outside_servers, web
from support_desk.a2a_server import a2a_app
from support_desk.front_desk import SERVICE, Toolset, build_front_desk
from support_desk.front_desk_a2a import FrontDeskExecutor
from support_desk.mcp_server import DeskServer
from support_desk.members import Member, OutsideAgent, Specialist
from support_desk.reading import Form
from support_desk.resources import Resources, open_resources
from support_desk.settings import Settings, SetupError
from support_desk.shop.team import FORM, SPECIALISTS, TITLE
from support_desk.specialist import SpecialistExecutor
from support_desk.tokens import require_token
from support_desk.worker import prune_regularly, work

MAX_REQUEST_BYTES = 100_000


class _Server(uvicorn.Server):
    def capture_signals(self) -> Any:
        """Ctrl+C is left to the program or the notebook that started the desk."""
        return contextlib.nullcontext()


@contextlib.asynccontextmanager
async def running(
    model: BaseChatModel,
    settings: Settings,
    specialists: Sequence[Member] = SPECIALISTS,
    form: Form | None = FORM,
) -> AsyncIterator[Resources]:
    """The whole desk, serving until the block ends."""
    async with contextlib.AsyncExitStack() as stack:
        listener = stack.enter_context(_listen(settings))
        host = "127.0.0.1" if settings.host == "0.0.0.0" else settings.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        desk = await stack.enter_async_context(open_resources(model, settings, url))
        mounts, servers = [], []
        toolsets = await _toolsets(desk, specialists, stack)
        for specialist in (member for member in specialists if isinstance(member, Specialist)):
            servers.append(mcp := DeskServer(specialist.server, desk))
            specialist.add_tools(mcp, mcp.db)
            tools = require_token(mcp.streamable_http_app(), desk.secret, specialist.server)
            executor = SpecialistExecutor(desk, specialist)
            served = a2a_app(desk, specialist.agent, specialist.description, executor, stack)
            mounts += [Mount(f"/{specialist.server}", tools), Mount(f"/{specialist.agent}", served)]
        front = a2a_app(desk, SERVICE, f"Support for {TITLE}.", FrontDeskExecutor(desk.db), stack)
        front_app = demo.as_sample_customer(front, desk) if settings.demo else front
        mounts.append(Mount(f"/{SERVICE}", front_app))

        @contextlib.asynccontextmanager
        async def lifespan(app: Starlette) -> AsyncIterator[None]:
            async with contextlib.AsyncExitStack() as managers:
                for mcp in servers:
                    await managers.enter_async_context(mcp.session_manager.run())
                yield

        app = Starlette(
            routes=[
                *mounts,
                *(demo.routes(desk) if settings.demo else []),
                *web.routes(desk, toolsets),
            ],
            exception_handlers={ValidationError: web.bad_request},
            lifespan=lifespan,
        )
        limited = RequestBodyLimitMiddleware(_slash_optional(app, mounts), MAX_REQUEST_BYTES)
        options: Any = {"timeout_graceful_shutdown": 1, "timeout_keep_alive": 60, "ws": "none"}
        server = _Server(uvicorn.Config(limited, log_config=None, **options))
        serving = asyncio.create_task(server.serve([listener]))
        agent = build_front_desk(desk, toolsets, form)
        jobs = [asyncio.create_task(job) for job in (work(desk, agent), prune_regularly(desk))]
        try:
            while not (server.started or serving.done()):
                await asyncio.sleep(0.01)
            yield desk
        finally:
            for job in jobs:
                job.cancel()
            await asyncio.wait(jobs)
            server.should_exit = True
            await serving


async def _toolsets(
    desk: Resources, members: Sequence[Member], stack: contextlib.AsyncExitStack
) -> list[Toolset]:
    """The front desk's tools. Outside servers are started here, and stopped with `stack`."""
    toolsets = []
    for member in members:
        if isinstance(member, Specialist):
            tools = [delegation.as_tool(desk, member)]
            route = [("A2A", member.agent), ("MCP", member.server)]
            toolsets.append(Toolset(member.name, member.description, tools, route))
        elif isinstance(member, OutsideAgent):
            tools = [outside_agent.as_tool(desk, member)]
            toolsets.append(Toolset(member.name, member.description, tools, [("A2A", member.name)]))
        else:
            for name, tools in (await outside_servers.load_tools(desk, member, stack)).items():
                # Names only: the descriptions are a stranger's words, and the form reads this.
                summary = ", ".join(tool.name for tool in tools)
                toolsets.append(Toolset(name, summary, tools, [("MCP", name)]))
    names = Counter(tool.name for toolset in toolsets for tool in toolset.tools)
    names.update(toolset.name for toolset in toolsets)
    if twice := [name for name, count in names.items() if count > 1]:
        raise SetupError(f"Two of the team's members or tools are called {twice[0]}. Rename one.")
    return toolsets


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
