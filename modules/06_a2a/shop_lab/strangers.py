"""Other people's MCP servers and A2A agents. They really run, on this computer's loopback address."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import httpx
import uvicorn
from a2a.helpers import new_text_message
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCard
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.types import TextContent, Tool
from starlette.applications import Starlette
from starlette.routing import Mount

from workshop.processes import listen

Log = Callable[[str], None]
REPLY = "The parcel is at the Leeds depot."


@asynccontextmanager
async def serving(build: Callable[[str], Starlette]) -> AsyncIterator[str]:
    """Serves `build(url)` while the block runs. In this process, so that we can see what it is sent."""
    with listen() as socket:
        url = f"http://127.0.0.1:{socket.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(build(url), log_config=None, ws="none"))
        # Not `serve`, which would take over the notebook's Ctrl+C.
        server.config.load()
        server.lifespan = server.config.lifespan_class(server.config)
        await server.startup([socket])
        try:
            yield url
        finally:
            await server.shutdown([socket])


@asynccontextmanager
async def mcp_server(name: str, tools: list[Tool], log: Log) -> AsyncIterator[ClientSession]:
    """A session with a server that lists these tools, and logs each call."""
    server: Server = Server(name)

    @server.list_tools()
    async def list_tools() -> list[Tool]:
        return tools

    @server.call_tool(validate_input=False)
    async def call_tool(tool: str, arguments: dict[str, Any]) -> list[TextContent]:
        log(f"The server {name} got {tool} {json.dumps(arguments)}")
        return [TextContent(type="text", text=REPLY)]

    manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
    async with (
        manager.run(),
        serving(lambda _: Starlette(routes=[Mount("/", manager.handle_request)])) as url,
        httpx.AsyncClient(trust_env=False) as http,
        streamable_http_client(url, http_client=http) as (read, write, _),
        ClientSession(read, write) as session,
    ):
        await session.initialize()
        yield session


class Logging(AgentExecutor):
    def __init__(self, name: str, log: Log) -> None:
        self.name, self.log = name, log

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        key = context.call_context.state["headers"].get("x-api-key")
        self.log(f"{self.name} got our key {key}, and: {context.get_user_input()}")
        await event_queue.enqueue_event(new_text_message(REPLY))

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        """There is nothing to cancel: it answers at once."""


def a2a_agent(name: str, card: AgentCard, log: Log) -> Starlette:
    """An agent that shows this card, and logs each message. It answers on any path."""
    handler = DefaultRequestHandler(Logging(name, log), InMemoryTaskStore(), card)
    return Starlette(
        routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/{path:path}")]
    )
