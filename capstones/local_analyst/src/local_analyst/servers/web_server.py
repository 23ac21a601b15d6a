"""An MCP server for web search."""

import asyncio

from mcp.server.fastmcp import FastMCP

from workshop.app import web_search

mcp = FastMCP("web", log_level="WARNING")


@mcp.tool()
async def search_web(query: str) -> str:
    """Search the web. The query leaves this computer, so never put the user's data in it."""
    pages = await asyncio.to_thread(web_search.search, query)
    found = [f"{page.title} ({page.url})\n{page.text[:800]}" for page in pages]
    return "\n\n".join(found) or "The search found nothing."


if __name__ == "__main__":
    mcp.run()
