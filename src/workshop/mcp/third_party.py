"""The tools of the servers in an `mcpServers` file, for an agent that has tools of its own too."""

import asyncio
import re
import textwrap
from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from langchain_core.tools import BaseTool, ToolException
from mcp import McpError

from support_desk.interop import InteropError
from support_desk.interop.results import result_text
from support_desk.interop.server_entry import listed_server
from support_desk.interop.server_file import read_entries
from support_desk.interop.tool_names import legal_tool_name
from support_desk.interop.tools import ServerTool, all_tools, as_tools
from workshop.errors import WorkshopError, describe
from workshop.mcp.session import PersistentSession, keep_open
from workshop.notices import notice
from workshop.settings import read_settings

MAX_RESULT_CHARACTERS = 20_000
MAX_TOOLS = 128
"""The most that OpenAI accepts in one request."""

CALL_SECONDS = 300

_LEFT_OUT = "Left out:"


async def load_server_file(path: Path | str, beside: Iterable[BaseTool] = ()) -> list[BaseTool]:
    """Start the servers in an `mcpServers` file, and return their tools.

    No name is that of a tool in `beside`. A server that fails is named in a notice and left out.
    """
    try:
        entries = read_entries(Path(path))
    except InteropError as error:
        raise WorkshopError(str(error)) from None
    loaded = await asyncio.gather(*(_load(*entry, Path(path)) for entry in entries.items()))
    tools = [tool for found in loaded for tool in found]
    taken = {tool.name for tool in beside}
    room = max(0, MAX_TOOLS - len(taken))
    if tools[room:]:
        servers = ", ".join(dict.fromkeys(tool.server for tool in tools[room:]))
        _leave_out(
            f"{len(tools[room:])} tool(s) of {servers}, because providers take at most {MAX_TOOLS}. "
            'Choose the ones that you need with "includeTools".'
        )
    _make_names_unique(tools[:room], taken)
    return list(tools[:room])


async def _load(name: str, entry: Any, path: Path) -> list[ServerTool]:
    try:
        server = listed_server(name, entry, path, read_settings().get)
        session = PersistentSession(name, server.connection, third_party=True)
        session = await keep_open(f"{path}: {name}", session)
        listed = await all_tools(session.list_tools)
    except (InteropError, WorkshopError) as error:
        _leave_out(str(error))
        return []
    except (McpError, ValueError, TimeoutError) as error:
        _leave_out(f"The MCP server {name!r} did not list its tools. {describe(error)}")
        return []
    allowed = [tool for tool in listed if server.allows(tool.name)]
    return as_tools(name, allowed, partial(_call, session), _leave_out)


async def _call(session: PersistentSession, tool: str, arguments: dict[str, Any]) -> str:
    try:
        async with asyncio.timeout(CALL_SECONDS):
            result = await session.call_tool(tool, arguments)
    except TimeoutError:
        raise ToolException(f"Error: No result after {CALL_SECONDS} seconds.") from None
    except (McpError, RuntimeError, ValueError) as error:  # refused, or a malformed result
        raise ToolException(_cut(f"Error: {error}")) from error
    text = _cut(result_text(result))
    if result.isError:
        raise ToolException(text)
    return text


def _cut(text: str) -> str:
    if len(text) <= MAX_RESULT_CHARACTERS:
        return text
    note = f"[Cut after {MAX_RESULT_CHARACTERS:,} of {len(text):,} characters. Ask for less.]"
    return f"{text[:MAX_RESULT_CHARACTERS]}\n{note}"


def _make_names_unique(tools: list[ServerTool], taken: set[str]) -> None:
    uses = Counter([*taken, *(tool.name for tool in tools)])
    for tool in tools:
        if uses[tool.name] > 1:
            stem = f"{tool.server}_{tool.original_name}"
            names = (legal_tool_name(stem if n == 1 else f"{stem}_{n}") for n in count(1))
            tool.name = next(name for name in names if name not in uses)
            tool.description = f"{tool.description} (On the server {tool.server}.)"
            uses[tool.name] = 1


def _leave_out(reason: str) -> None:
    notice(f"{_LEFT_OUT} {textwrap.indent(reason, '  ', lambda _: True).lstrip()}")


def repeat_notices(log: str) -> None:
    """Show here what `load_server_file` left out in another process, from that process's log."""
    for text in re.findall(rf"{_LEFT_OUT} .*(?:\n  .*)*", log):
        notice(text)
