"""An MCP server with a mistake in it: one of its two `print` calls."""

import sys

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("noisy", log_level="WARNING")


@mcp.tool()
def double(number: int) -> int:
    """Double a number."""
    print("doubling", number, flush=True)
    print("doubled", number, file=sys.stderr)
    return number * 2


if __name__ == "__main__":
    mcp.run()
