"""An MCP server with no tools: it offers a document and a prompt."""

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("guide")

RULES = {"notes": "One fact in each note.", "numbers": "Give units with every number."}


@mcp.resource("guide://topics")
def topics() -> str:
    """The topics that the house style covers."""
    return ", ".join(RULES)


@mcp.prompt()
def shorten(text: str) -> str:
    """Ask for a shorter version of a text."""
    return f"Say this in half the words: {text}"


# Exercise: add the resource `guide://rules/{topic}` and the prompt `review`.
# Write your code here.


if __name__ == "__main__":
    mcp.run()
