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
# Write your code here.


if __name__ == "__main__":
    mcp.run()
