"""Somebody else's MCP server as tools of the front desk, on one connection that is held open."""

import asyncio
import contextlib
import json
import re
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any

import httpx
from langchain_core.tools import BaseTool, StructuredTool
from mcp import ClientSession, StdioServerParameters, Tool, stdio_client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from support_desk.members import OutsideServers
from support_desk.middleware import reason
from support_desk.outside_calls import TIMEOUT_SECONDS, call_outside
from support_desk.resources import Resources
from support_desk.server_file import ServerEntry
from support_desk.settings import SetupError

CONNECT_SECONDS = 90


class Connection:
    """A session that is opened again if its server has gone away."""

    def __init__(self, name: str, entry: ServerEntry, folder: Path) -> None:
        self.name, self.entry, self.folder = name, entry, folder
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
                httpx.AsyncClient(headers=self.entry.headers, timeout=TIMEOUT_SECONDS) as http,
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
        entry = self.entry
        if entry.type == "sse":
            return sse_client(entry.url, entry.headers)
        if entry.url:
            return streamable_http_client(entry.url, http_client=http)
        # The child gets PATH, a few like it and the entry's `env`. Our keys stay here.
        program = StdioServerParameters(
            command=entry.command, args=entry.args, env=entry.env, cwd=self.folder
        )
        return stdio_client(program, errlog=sys.__stderr__ or sys.stderr)


async def load_tools(
    desk: Resources, member: OutsideServers, connection: Connection
) -> list[BaseTool]:
    try:
        session = await connection.session()
        page = await session.list_tools()
        listed, cursors = {tool.name: tool for tool in page.tools}, set()
        while page.nextCursor and page.nextCursor not in cursors:
            cursors.add(page.nextCursor)
            page = await session.list_tools(page.nextCursor)
            listed |= {tool.name: tool for tool in page.tools}
    except Exception as error:
        raise SetupError(
            f"The server {connection.name!r} in {member.file} did not start: {reason(error)}"
        ) from None
    return [_as_tool(desk, member, connection, tool) for tool in listed.values()]


def _as_tool(
    desk: Resources, member: OutsideServers, connection: Connection, tool: Tool
) -> BaseTool:
    name = re.sub(r"[^a-zA-Z0-9_-]", "_", f"{connection.name}_{tool.name}")[:64]

    async def send(args: dict) -> str:
        result = await (await connection.session()).call_tool(tool.name, args)
        text = "\n".join(block.text for block in result.content if block.type == "text")
        text = text or json.dumps(result.structuredContent)
        return f"Error: {text}" if result.isError else text

    async def run(**args: Any) -> str:
        needs_approval = name not in member.without_approval
        return await call_outside(desk, connection.name, tool.name, args, send, needs_approval)

    return StructuredTool(
        name=name, description=tool.description or "", args_schema=tool.inputSchema, coroutine=run
    )
