"""An MCP server. Put your own tools here."""

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("tools", log_level="WARNING")


@mcp.tool()
def word_count(text: str) -> int:
    """Count the words in a text."""
    return len(text.split())


if __name__ == "__main__":
    mcp.run()
