"""An MCP server for working on text, over stdio."""

from mcp.server.fastmcp import FastMCP

# Exercise: make a server with the tools `reverse` and `word_count`, and run it.
# BEGIN SOLUTION
mcp = FastMCP("text")


@mcp.tool()
def reverse(text: str) -> str:
    """Reverse a text, letter by letter."""
    return text[::-1]


@mcp.tool()
def word_count(text: str) -> int:
    """Count the words in a text."""
    return len(text.split())


if __name__ == "__main__":
    mcp.run()
# END SOLUTION
