"""An MCP server for the knowledge graph."""

import asyncio
from pathlib import Path

from mcp.server.fastmcp import FastMCP
from mcp.types import CallToolResult

from local_analyst import scripted
from local_analyst.graph.agent import ask_graph
from local_analyst.graph.articles import read_articles
from local_analyst.graph.store import build_graph, graph_of, read_schema
from local_analyst.report import Evidence, Report

mcp = FastMCP("graph", log_level="WARNING")


@mcp.tool()
async def query_graph(question: str, articles: str) -> CallToolResult:
    """Answer a question about articles, the researchers or authors who published them, and their
    topics, from the knowledge graph."""
    model = scripted.model_for(question, scripted.GRAPH_QUESTIONS)
    database = await asyncio.to_thread(graph_of, Path(articles))
    report = await asyncio.to_thread(ask_graph, model, database, question, scripted.author())
    return report.for_mcp()


@mcp.tool()
def load_articles(articles: str) -> CallToolResult:
    """Build the graph for a file of articles, and say what is in it."""
    found, notes = read_articles(Path(articles))
    authors = {name for article in found for name in article.authors}
    topics = {name for article in found for name in article.topics}
    counts = f"{len(found):,} articles, {len(authors):,} authors and {len(topics):,} topics"
    text = "\n".join([f"The graph now has {counts}.", *(f"Note: {note}" for note in notes)])
    schema = Evidence("code", "Its schema", read_schema(build_graph(found)))
    return Report(text, [Evidence("text", "", text), schema]).for_mcp()


if __name__ == "__main__":
    mcp.run()
