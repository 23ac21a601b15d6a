"""Somebody else's MCP server as tools of the front desk, on one connection that is held open."""

import asyncio
import contextlib
import logging
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any

import httpx
from langchain_core.tools import BaseTool
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from support_desk.interop import InteropError
from support_desk.interop.results import result_text
from support_desk.interop.server_entry import ListedServer, listed_server
from support_desk.interop.server_file import read_entries
from support_desk.interop.tool_names import legal_tool_name
from support_desk.interop.tools import all_tools, as_tools
from support_desk.members import OutsideServers
from support_desk.middleware import reason
from support_desk.outside_calls import TIMEOUT_SECONDS, call_outside
from support_desk.resources import Resources
from support_desk.settings import SetupError

CONNECT_SECONDS = 90
logger = logging.getLogger(__name__)


class Connection:
    """A session that is opened again if its server has gone away."""

    def __init__(self, name: str, server: ListedServer) -> None:
        self.name, self.server = name, server
        self._lock = asyncio.Lock()
        self._session: ClientSession | None = None
        # The SDK wants a connection closed by the task that opened it, so one task owns it.
        self._owner: asyncio.Task | None = None

    async def session(self) -> ClientSession:
        async with self._lock:
            if self._session:
                with contextlib.suppress(Exception):
                    await asyncio.wait_for(self._session.send_ping(), CONNECT_SECONDS)
                    return self._session
            await self.close()
            opened = asyncio.get_running_loop().create_future()
            self._owner = asyncio.create_task(self._hold(opened))
            self._session = await asyncio.wait_for(opened, CONNECT_SECONDS)
            return self._session

    async def close(self) -> None:
        self._session = None
        if self._owner:
            self._owner.cancel()
            await asyncio.gather(self._owner, return_exceptions=True)

    async def _hold(self, opened: asyncio.Future[ClientSession]) -> None:
        try:
            async with (
                httpx.AsyncClient(timeout=TIMEOUT_SECONDS) as http,
                self._transport(http) as (read, write, *_),
                ClientSession(read, write, timedelta(seconds=TIMEOUT_SECONDS)) as session,
            ):
                await session.initialize()
                opened.set_result(session)
                await asyncio.Event().wait()
        except Exception as error:
            if not opened.done():
                opened.set_exception(error)

    def _transport(self, http: httpx.AsyncClient) -> Any:
        how = self.server.connection
        if how["transport"] == "sse":
            return sse_client(how["url"], how["headers"])
        if how["transport"] == "streamable_http":
            http.headers.update(how["headers"])
            return streamable_http_client(how["url"], http_client=http)
        # The child gets PATH, a few like it and the entry's `env`. Our keys stay here.
        program = StdioServerParameters.model_validate(how)
        return stdio_client(program, errlog=sys.__stderr__ or sys.stderr)


async def load_tools(
    desk: Resources, member: OutsideServers, stack: contextlib.AsyncExitStack
) -> dict[str, list[BaseTool]]:
    """The tools of each server in the member's file. The servers stop with `stack`."""
    path, tools = Path(member.file), {}
    try:
        for name, entry in read_entries(path).items():
            connection = Connection(name, listed_server(name, entry, path, folder=path.parent))
            stack.push_async_callback(connection.close)
            tools[name] = await _tools_of(desk, member, connection)
    except InteropError as error:
        raise SetupError(str(error)) from None
    return tools


async def _tools_of(
    desk: Resources, member: OutsideServers, connection: Connection
) -> list[BaseTool]:
    def name_of(tool: str) -> str:
        return legal_tool_name(f"{connection.name}_{tool}")

    async def call(tool: str, given: dict) -> str:
        async def send(args: dict) -> str:
            return result_text(await (await connection.session()).call_tool(tool, args))

        needs_approval = name_of(tool) not in member.without_approval
        return await call_outside(desk, connection.name, tool, given, send, needs_approval)

    try:
        listed = await all_tools((await connection.session()).list_tools)
    except Exception as error:
        raise SetupError(
            f"The server {connection.name!r} in {member.file} did not start: {reason(error)}"
        ) from None
    allowed = [tool for tool in listed if connection.server.allows(tool.name)]
    tools = as_tools(
        connection.name, allowed, call, lambda why: logger.warning("Left out: %s", why)
    )
    for tool in tools:
        tool.name = name_of(tool.original_name)
    return list(tools)
