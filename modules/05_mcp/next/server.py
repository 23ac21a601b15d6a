# /// script
# requires-python = ">=3.11"
# dependencies = ["mcp==2.4.1"]
#
# [tool.uv]
# exclude-newer = "2026-12-25T00:00:00Z"
# ///
"""The math server on mcp 2: uv run server.py"""

from mcp.server import MCPServer

mcp = MCPServer("math")

Number = int | float


@mcp.tool()
def add(a: Number, b: Number) -> Number:
    """Add two numbers."""
    return a + b


@mcp.tool()
def multiply(a: Number, b: Number) -> Number:
    """Multiply two numbers."""
    return a * b


if __name__ == "__main__":
    mcp.run()
