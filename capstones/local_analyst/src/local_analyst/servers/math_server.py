"""An MCP server for arithmetic, which a model does badly in its head."""

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("math", log_level="WARNING")

Number = int | float


@mcp.tool()
def add(a: Number, b: Number) -> Number:
    """Add two numbers."""
    return a + b


@mcp.tool()
def subtract(a: Number, b: Number) -> Number:
    """Subtract b from a."""
    return a - b


@mcp.tool()
def multiply(a: Number, b: Number) -> Number:
    """Multiply two numbers."""
    return a * b


@mcp.tool()
def divide(a: Number, b: Number) -> Number:
    """Divide a by b."""
    return a / b


if __name__ == "__main__":
    mcp.run()
