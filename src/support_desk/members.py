"""The three kinds of entry in `shop/team.py`. Each gives the front desk one or more tools."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from mcp.server.fastmcp import FastMCP

from support_desk.database import Database


@dataclass(frozen=True)
class Specialist:
    """One of our own: an MCP server, an A2A agent, and the front desk's tool `ask_NAME`."""

    name: str
    description: str
    """What the front desk's model reads when it chooses whom to ask."""
    prompt: str
    add_tools: Callable[[FastMCP, Database], None]
    return_direct: bool = False
    """Make the first tool's result the answer. It saves a model call if no job needs two tools."""

    @property
    def agent(self) -> str:
        return f"{self.name}-agent"

    @property
    def server(self) -> str:
        return f"{self.name}-mcp"


@dataclass(frozen=True)
class OutsideAgent:
    """Somebody else's A2A agent, as the tool `ask_NAME`. Its questions go to the customer."""

    name: str
    description: str
    """Write it yourself. Text from the agent's card would be a stranger's words in our prompt."""
    url: str
    needs_approval: bool = True
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """For the agent's own key, if it wants one."""


@dataclass(frozen=True)
class OutsideServers:
    """The servers of an `mcpServers` file. Their tools are named `SERVER_TOOL`."""

    file: Path
    without_approval: Collection[str] = ()
    """The tools that may run without staff, by those names."""


Member = Specialist | OutsideAgent | OutsideServers
