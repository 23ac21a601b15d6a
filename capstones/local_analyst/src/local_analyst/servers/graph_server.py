"""An MCP server for the knowledge graph."""

import asyncio
from pathlib import Path

from mcp.server.fastmcp import FastMCP
from mcp.types import CallToolResult

from local_analyst import scripted
from local_analyst.graph.agent import ask_graph
from local_analyst.graph.articles import read_articles
from local_analyst.graph.choice import graph_for, load, neo4j_graph
from local_analyst.report import Evidence, Report

mcp = FastMCP("graph", log_level="WARNING")


ARTICLES = """Answer a question about articles, the researchers or authors who published them, and their
    topics, from the knowledge graph."""
ANYTHING = " It is the user's own Neo4j database, so ask it about other things and their links too."


@mcp.tool(description=ARTICLES + ANYTHING * bool(neo4j_graph()))
async def query_graph(question: str, articles: str) -> CallToolResult:
    model = scripted.model_for(question, scripted.GRAPH_QUESTIONS)
    graph = await asyncio.to_thread(graph_for, Path(articles))
    report = await asyncio.to_thread(ask_graph, model, graph, question, scripted.author())
    return report.for_mcp()


@mcp.tool()
def load_articles(articles: str) -> CallToolResult:
    """Put a file of articles in the graph, and say what is in it."""
    found, notes = read_articles(Path(articles))
    graph, done = load(found)
    text = "\n".join([done, *(f"Note: {note}" for note in notes)])
    schema = Evidence("code", "Its schema", graph.schema())
    return Report(text, [Evidence("text", "", text), schema]).for_mcp()


if __name__ == "__main__":
    mcp.run()
