"""Retrieval as an MCP server over stdio, for any other agent. It can only read."""

from dataclasses import asdict
from typing import Any, Literal

from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations

from knowledge_assistant import library
from knowledge_assistant.labels import SAMPLE_DATA

mcp = FastMCP("knowledge", log_level="WARNING")


@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))
def search_company(
    query: str, where: Literal["document", "slack", "issue"] = "document"
) -> dict[str, Any]:
    """Search the company's documents, Slack or issues. No passages means no evidence."""
    found = {"passages": [asdict(passage) for passage in library.search(where, query)]}
    return {**found, "note": SAMPLE_DATA} if library.uses_sample() else found


if __name__ == "__main__":
    mcp.run()
