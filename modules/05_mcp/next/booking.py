# /// script
# requires-python = ">=3.11"
# dependencies = ["mcp==2.4.1"]
#
# [tool.uv]
# exclude-newer = "2026-12-25T00:00:00Z"
# ///
"""A tool that asks the user back, on mcp 2: uv run booking.py"""

from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Elicit, Resolve
from pydantic import BaseModel

mcp = MCPServer("booking")


class Party(BaseModel):
    people: int


def ask_for_party() -> Elicit[Party]:
    return Elicit("For how many people?", Party)


@mcp.tool()
def book_table(time: str, party: Annotated[Party, Resolve(ask_for_party)]) -> str:
    """Book a table."""
    return f"Booked for {party.people} at {time}."


if __name__ == "__main__":
    mcp.run()
