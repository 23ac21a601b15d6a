"""The tools of other people's MCP servers, in a form that any provider accepts."""

import asyncio
import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

from langchain_core.tools import BaseTool, ToolException
from langchain_core.utils.function_calling import convert_to_openai_tool
from mcp import McpError, types

from workshop.errors import WorkshopError, describe
from workshop.mcp.server_file import listed_server, read_entries
from workshop.mcp.session import PersistentSession, keep_open
from workshop.models.tool_names import legal_tool_name
from workshop.notices import notice

MAX_RESULT_CHARACTERS = 20_000
MAX_TOOLS = 128
"""The most that OpenAI accepts in one request."""

CALL_SECONDS = 300

_LEFT_OUT = "Left out:"


class ServerTool(BaseTool):
    """One tool of a server. The model sees `name`, and the server gets `original_name`."""

    session: PersistentSession
    original_name: str
    handle_tool_error: bool = True

    def _run(self, /, **arguments: Any) -> str:
        raise NotImplementedError("An MCP tool is async. Use ainvoke.")

    # Not a StructuredTool, which would take an argument named `config` for its own.
    async def _arun(self, /, **arguments: Any) -> str:
        try:
            async with asyncio.timeout(CALL_SECONDS):
                result = await self.session.call_tool(self.original_name, arguments)
        except TimeoutError:
            raise ToolException(f"Error: No result after {CALL_SECONDS} seconds.") from None
        except (McpError, RuntimeError, ValueError) as error:  # refused, or a malformed result
            raise ToolException(_cut(f"Error: {error}")) from error
        text = result_text(result)
        if result.isError:
            raise ToolException(text if text.startswith("Error") else f"Error: {text}")
        return text


def result_text(result: types.CallToolResult) -> str:
    """A result as one string, the only form of tool result that every provider takes."""
    text = "\n".join(map(_block_text, result.content))
    if not text.strip() and result.structuredContent is not None:
        text = json.dumps(result.structuredContent, ensure_ascii=False)
    return _cut(text) if text.strip() else "[The tool returned nothing.]"


def _block_text(block: types.ContentBlock) -> str:
    if isinstance(block, types.TextContent):
        return block.text
    if isinstance(block, types.ResourceLink):
        return f"[A link to {block.name}: {block.uri}]"
    source = block.resource if isinstance(block, types.EmbeddedResource) else block
    if isinstance(source, types.TextResourceContents):
        return source.text
    return (
        f"[The tool returned a file ({source.mimeType or 'binary'}), which cannot be shown here.]"
    )


def _cut(text: str) -> str:
    if len(text) <= MAX_RESULT_CHARACTERS:
        return text
    note = f"[Cut after {MAX_RESULT_CHARACTERS:,} of {len(text):,} characters. Ask for less.]"
    return f"{text[:MAX_RESULT_CHARACTERS]}\n{note}"


async def load_server_file(path: Path | str, beside: Iterable[BaseTool] = ()) -> list[BaseTool]:
    """Start the servers in an `mcpServers` file, and return their tools.

    No name is that of a tool in `beside`. A server that fails is named in a notice and left out.
    """
    entries = read_entries(Path(path))
    loaded = await asyncio.gather(*(_load(*entry, Path(path)) for entry in entries.items()))
    tools = [tool for found in loaded for tool in found]
    taken = {tool.name for tool in beside}
    room = max(0, MAX_TOOLS - len(taken))
    if tools[room:]:
        servers = ", ".join(dict.fromkeys(tool.session.name for tool in tools[room:]))
        _leave_out(
            f"{len(tools[room:])} tool(s) of {servers}, because providers take at most {MAX_TOOLS}. "
            'Choose the ones that you need with "includeTools".'
        )
    _make_names_unique(tools[:room], taken)
    return list(tools[:room])


async def _load(name: str, entry: Any, path: Path) -> list[ServerTool]:
    try:
        server = listed_server(name, entry, path)
        session = PersistentSession(name, server.connection, third_party=True)
        session = await keep_open(f"{path}: {name}", session)
        listed = await _list_tools(session)
    except WorkshopError as error:
        _leave_out(str(error))
        return []
    except (McpError, ValueError, TimeoutError) as error:
        _leave_out(f"The MCP server {name!r} did not list its tools. {describe(error)}")
        return []
    tools = [_as_tool(session, tool) for tool in listed if server.allows(tool.name)]
    return [tool for tool in tools if tool]


async def _list_tools(session: PersistentSession) -> list[types.Tool]:
    async with asyncio.timeout(30):
        page = await session.list_tools()
        tools = list(page.tools)
        while page.nextCursor:
            page = await session.list_tools(
                params=types.PaginatedRequestParams(cursor=page.nextCursor)
            )
            tools += page.tools
    return tools


def _as_tool(session: PersistentSession, listed: types.Tool) -> ServerTool | None:
    schema = {"type": "object", "properties": {}, **_with_array_items(listed.inputSchema)}
    schema.pop("$schema", None)
    tool = ServerTool(
        name=legal_tool_name(listed.name),
        description=listed.description or listed.title or listed.name,
        args_schema=schema,
        session=session,
        original_name=listed.name,
    )
    try:
        convert_to_openai_tool(tool)
    except (KeyError, ValueError, TypeError) as error:  # it would break every request to the model
        _leave_out(f"{listed.name!r} of {session.name!r} has a bad schema. {describe(error)}")
        return None
    return tool


def _with_array_items(schema: Any) -> Any:
    """JSON Schema lets an array leave out `items`, but OpenAI refuses the whole request."""
    if isinstance(schema, list):
        return [_with_array_items(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    parts = {key: _with_array_items(part) for key, part in schema.items()}
    return {"items": {}, **parts} if schema.get("type") == "array" else parts


def _make_names_unique(tools: list[ServerTool], taken: set[str]) -> None:
    uses = Counter([*taken, *(tool.name for tool in tools)])
    for tool in tools:
        if uses[tool.name] > 1:
            stem = f"{tool.session.name}_{tool.original_name}"
            names = (legal_tool_name(stem if n == 1 else f"{stem}_{n}") for n in count(1))
            tool.name = next(name for name in names if name not in uses)
            tool.description = f"{tool.description} (On the server {tool.session.name}.)"
            uses[tool.name] = 1


def _leave_out(reason: str) -> None:
    notice(f"{_LEFT_OUT} {textwrap.indent(reason, '  ', lambda _: True).lstrip()}")


def repeat_notices(log: str) -> None:
    """Show here what `load_server_file` left out in another process, from that process's log."""
    for text in re.findall(rf"{_LEFT_OUT} .*(?:\n  .*)*", log):
        notice(text)
