"""Starting a learner's script for the length of a check, away from their data and settings."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mcp.types import TextContent

from workshop.errors import WorkshopError
from workshop.exercises.isolation import isolated_settings
from workshop.exercises.kit.checks import Wrong
from workshop.exercises.time_limit import TooSlow
from workshop.mcp.session import PersistentSession, stdio
from workshop.processes.deadline import Deadline
from workshop.processes.launch import log_tail
from workshop.processes.servers import Server, start

if TYPE_CHECKING:
    from workshop.a2a.answer import Answer

CALL_SECONDS = 20
"""An agent's first answer includes imports that its start put off."""


@contextmanager
def scratch_settings() -> Iterator[dict[str, str]]:
    """Settings for a script under test. If it fails to start or to answer, so does the check."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        try:
            yield isolated_settings(home)
        except WorkshopError as error:
            raise Wrong(str(error), kind="The server does not start or answer") from None


@asynccontextmanager
async def mcp_server(
    script: Path, env: dict[str, str] | None = None, **callbacks: Any
) -> AsyncIterator[PersistentSession]:
    with scratch_settings() as scratch:
        connection = {**stdio(script), "env": env or scratch, "session_kwargs": callbacks}
        session = PersistentSession(script.name, connection)
        try:
            await session.open()
            yield session
        finally:
            await session.close()


async def use_tool(session: PersistentSession, tool: str, *values: Any) -> tuple[str, bool]:
    """A tool's text and whether it is an error. The learner may name its arguments freely."""
    tools = {found.name: found for found in (await session.list_tools()).tools}
    if tool not in tools:
        raise Wrong(
            f"The server has {', '.join(tools) or 'no tools'}, but not {tool}. "
            "Is the name the same, with @mcp.tool() above it?",
            kind="A tool is missing",
        )
    if not (tools[tool].description or "").strip():
        raise Wrong(
            f"{tool} has no docstring, so a model is told nothing about it.",
            kind="A tool has no docstring",
        )
    names = list(tools[tool].inputSchema.get("properties", {}))
    if len(names) < len(values):
        raise Wrong(f"{tool} should take {len(values)} argument(s); it takes {len(names)}.")
    arguments = dict(zip(names, values, strict=False))
    result = await answered(session.call_tool(tool, arguments), tool)
    texts = [part.text for part in result.content if isinstance(part, TextContent)]
    return "\n".join(texts), result.isError


async def answered(waiting: Any, who: str) -> Any:
    deadline, answer = Deadline(CALL_SECONDS), asyncio.ensure_future(waiting)
    try:
        await deadline.wait([answer])
        if not answer.done():
            raise Wrong(f"{who} had given no answer {TooSlow(deadline)}")
        return answer.result()
    finally:
        answer.cancel()


@asynccontextmanager
async def http_server(script: Path, *args: str) -> AsyncIterator[Server]:
    with scratch_settings() as scratch:
        server = await start(script, *args, name=f"check {script.name}", env=scratch)
        try:
            yield server
        finally:
            server.stop()


async def ask_agent(server: Server, text: str) -> "Answer":
    """A served agent tells its caller nothing of an error, so a failure quotes the server's log."""
    # The A2A SDK is slow to import, and the earlier modules have no use for it.
    from workshop.a2a.client import connect

    answer: Answer = await answered((await connect(server.url)).ask(text), "Your agent")
    if answer.state == "failed":
        raise Wrong(
            f"Asked {text!r}, the task failed. {answer.text} The server's log ends:\n"
            f"{log_tail(server.log_file)}",
            kind="The task fails",
        )
    return answer
