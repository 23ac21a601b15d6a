"""An MCP server's tools as LangChain tools, in a form that any provider accepts."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from mcp import types

from support_desk.interop.schemas import alternatives, portable
from support_desk.interop.tool_names import legal_tool_name

LIST_SECONDS = 30

Call = Callable[[str, dict[str, Any]], Awaitable[str]]
"""Given the server's own name for a tool and the arguments, makes the call."""


class ServerTool(BaseTool):
    """One tool of a server. The model sees `name`, and the server gets `original_name`."""

    server: str
    original_name: str
    call: Call
    handle_tool_error: bool = True

    def _run(self, /, **arguments: Any) -> str:
        raise NotImplementedError("An MCP tool is async. Use ainvoke.")

    # Not a StructuredTool, which would take an argument named `config` for its own.
    async def _arun(self, /, **arguments: Any) -> str:
        return await self.call(self.original_name, arguments)


async def all_tools(
    list_tools: Callable[..., Awaitable[types.ListToolsResult]],
) -> list[types.Tool]:
    """Every page of a session's `list_tools`, with each tool once."""
    async with asyncio.timeout(LIST_SECONDS):
        page = await list_tools()
        tools, cursors = {tool.name: tool for tool in page.tools}, set()
        while (cursor := page.nextCursor) and cursor not in cursors:
            cursors.add(cursor)
            page = await list_tools(params=types.PaginatedRequestParams(cursor=cursor))
            if page.tools and all(tool.name in tools for tool in page.tools):
                break  # the server ignores the cursor
            tools |= {tool.name: tool for tool in page.tools}
    return list(tools.values())


def as_tools(
    server: str, listed: Iterable[types.Tool], call: Call, leave_out: Callable[[str], object]
) -> list[ServerTool]:
    """One broken schema would make a provider refuse every request, so `leave_out` is told of it."""
    tools = []
    for one in listed:
        try:
            tools.append(_as_tool(server, one, call))
        except (KeyError, ValueError, TypeError, AttributeError) as error:
            leave_out(f"{one.name!r} of {server!r} has a bad schema: {error}")
    return tools


def _as_tool(server: str, listed: types.Tool, call: Call) -> ServerTool:
    tool = ServerTool(
        name=legal_tool_name(listed.name),
        description=(listed.description or listed.title or listed.name)
        + alternatives(listed.inputSchema),
        args_schema=portable(listed.inputSchema),
        server=server,
        original_name=listed.name,
        call=call,
    )
    convert_to_openai_tool(tool)  # raises now what each request would raise later
    return tool
