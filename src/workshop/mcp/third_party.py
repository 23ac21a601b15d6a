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
from workshop.mcp.schemas import alternatives, portable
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
    if result.structuredContent is not None and not _repeats_content(result):
        text = f"{text}\n{json.dumps(result.structuredContent, ensure_ascii=False)}".strip()
    return _cut(text) if text.strip() else "[The tool returned nothing.]"


def _repeats_content(result: types.CallToolResult) -> bool:
    """Servers send their data as text too, and wrap a bare value in an object with one key."""
    data = result.structuredContent or {}
    if not result.content:
        return False
    forms = [data, *data.values()] if len(data) == 1 else [data]
    texts = [block.text for block in result.content if isinstance(block, types.TextContent)]
    values = [_parsed(text) for text in texts]
    blocks = [block.model_dump(mode="json", exclude_none=True) for block in result.content]
    return any(form in forms for form in [*texts, *values, texts, values, blocks])


def _parsed(text: str) -> Any:
    """The JSON that a text is, or that follows its summary."""
    start = found.start() if (found := re.search(r"[{\[]", text)) else 0
    try:
        return json.JSONDecoder().raw_decode(text, start)[0] if found else json.loads(text)
    except (ValueError, RecursionError):
        return text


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
        tools, cursors = {tool.name: tool for tool in page.tools}, set()
        while (cursor := page.nextCursor) and cursor not in cursors:
            cursors.add(cursor)
            page = await session.list_tools(params=types.PaginatedRequestParams(cursor=cursor))
            if page.tools and all(tool.name in tools for tool in page.tools):
                break  # the server ignores the cursor
            tools |= {tool.name: tool for tool in page.tools}
    return list(tools.values())


def _as_tool(session: PersistentSession, listed: types.Tool) -> ServerTool | None:
    try:
        tool = ServerTool(
            name=legal_tool_name(listed.name),
            description=(listed.description or listed.title or listed.name)
            + alternatives(listed.inputSchema),
            args_schema=portable(listed.inputSchema),
            session=session,
            original_name=listed.name,
        )
        convert_to_openai_tool(tool)
    except (
        KeyError,
        ValueError,
        TypeError,
        AttributeError,
    ) as error:  # it would break every request
        _leave_out(f"{listed.name!r} of {session.name!r} has a bad schema. {describe(error)}")
        return None
    return tool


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
