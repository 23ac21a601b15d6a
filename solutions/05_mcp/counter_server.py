"""An MCP server that shows which process a tool runs in, and what that process remembers."""

import os

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("counter")
calls = 0


@mcp.tool()
def process_id() -> int:
    """The id of the process that this tool runs in."""
    return os.getpid()


@mcp.tool()
def count() -> int:
    """Add one to a counter in memory, and return it."""
    global calls
    calls += 1
    return calls


if __name__ == "__main__":
    mcp.run()
