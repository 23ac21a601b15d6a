"""An MCP server for arithmetic.

Over stdio, a client starts it. Over HTTP, you do: python math_server.py --port 8765
"""

import sys

from mcp.server.fastmcp import FastMCP

from workshop import serve_http

mcp = FastMCP("math")

Number = int | float


@mcp.tool()
def add(a: Number, b: Number) -> Number:
    """Add two numbers."""
    return a + b


@mcp.tool()
def multiply(a: Number, b: Number) -> Number:
    """Multiply two numbers."""
    return a * b


# Exercise: add the tools `subtract` and `divide`.
# Write your code here.


if __name__ == "__main__":
    if any(argument.startswith("--port") for argument in sys.argv):
        serve_http(mcp.streamable_http_app(), path="/mcp")
    else:
        mcp.run()
