"""An MCP server to look at in the Inspector."""

from typing import Annotated, Literal

from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations
from pydantic import Field

mcp = FastMCP("stock")
crates = {"north": 40, "south": 58}


@mcp.tool()
def lookup(w):
    return crates[w]


# Exercise: add `crates_in` and `restock`, described well enough to use without reading this file.
# BEGIN SOLUTION
@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def crates_in(warehouse: Literal["north", "south"]) -> int:
    """Count the crates in a warehouse."""
    return crates[warehouse]


@mcp.tool()
def restock(warehouse: Literal["north", "south"], amount: Annotated[int, Field(ge=1)]) -> int:
    """Add crates to a warehouse, and return how many it then has."""
    crates[warehouse] += amount
    return crates[warehouse]


# END SOLUTION


if __name__ == "__main__":
    mcp.run()
