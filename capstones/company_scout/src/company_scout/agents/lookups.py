"""The research agent's tools: the MCP sources that team.toml names."""

import asyncio
import json
import re
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from mcp import McpError
from pydantic import BaseModel, ValidationError

from company_scout.agents.span_names import labelled_call
from company_scout.config import MAX_TOOLS, Config, Member
from company_scout.sources.source_settings import SETTINGS_VARIABLE
from company_scout.toml_files import explain
from workshop.errors import WorkshopError, describe
from workshop.mcp import PersistentSession, stdio
from workshop.tracing import mcp_text

TOOLS = ("candidates", "core_facts", "history")
"""A source offers any of these, and its other tools are left alone."""

T = TypeVar("T", bound=BaseModel)


@dataclass
class Source:
    name: str
    session: PersistentSession
    seconds: float
    tools: list[str] | None = None
    """None until the source has answered once."""

    async def has_tool(self, tool: str) -> bool:
        if self.tools is None:
            try:
                listed = await self.session.list_tools()
            except (WorkshopError, McpError) as error:
                raise WorkshopError(self._in_brief(describe(error))) from error
            self.tools = [one.name for one in listed.tools if one.name in TOOLS]
        return tool in self.tools

    async def call(self, tool: str, arguments: dict[str, str], shape: type[T]) -> T:
        with labelled_call("research", tool, arguments, f"{self.name}.{tool}"):
            try:
                async with asyncio.timeout(self.seconds):
                    result = await self.session.call_tool(tool, arguments)
            except TimeoutError:
                raise WorkshopError(f"No answer within {self.seconds:g} seconds.") from None
            except (McpError, RuntimeError) as error:  # RuntimeError: a result broke its schema
                raise WorkshopError(describe(error)) from error
        text = mcp_text(result.content)
        if result.isError:
            raise WorkshopError(self._in_brief(text))
        try:
            return shape.model_validate_json(text)
        except ValidationError as error:
            raise WorkshopError(f"Its reply is not {shape.__name__}: {explain(error)}.") from None

    def _in_brief(self, error: str) -> str:
        """One line for the scorecard. Of a crashed server's output, the last line says why."""
        lines = re.sub(r"^Error( executing tool \w+)?: ", "", error).strip().splitlines()
        if lines and lines[0].startswith("The MCP server"):
            lines = [f"It does not answer. {lines[-1] if lines[1:] else ''}"]
        return " ".join(lines).strip()[:300] or "It failed."


async def open_sources(folder: Path, config: Config) -> list[Source]:
    """Start them side by side. One that is down now is tried again at each lookup."""
    sources = [
        Source(
            name, PersistentSession(name, _connection(folder, name, member)), config.lookup_seconds
        )
        for name, member in config.sources.items()
    ]
    await asyncio.gather(*(source.has_tool("") for source in sources), return_exceptions=True)
    if (count := sum(len(source.tools or []) for source in sources)) > MAX_TOOLS:
        raise WorkshopError(
            f"team.toml gives the research agent {count} tools, and an agent may have "
            f"{MAX_TOOLS}. Take a source out, or join two behind one server."
        )
    return sources


def _connection(folder: Path, name: str, member: Member) -> dict[str, Any]:
    if not member.module:
        return {"transport": "streamable_http", "url": member.url}
    script = folder / member.module if member.module.endswith(".py") else _file_of(member.module)
    if not (script and script.is_file()):
        raise WorkshopError(
            f"team.toml: the source {name} names {member.module}, which is missing."
        )
    settings = {SETTINGS_VARIABLE: json.dumps(member.settings, default=str)}
    return {**stdio(script), "cwd": str(folder), "env": settings}


def _file_of(module: str) -> Path | None:
    try:
        spec = find_spec(module)
    except ImportError:
        return None
    return Path(spec.origin) if spec and spec.origin else None
