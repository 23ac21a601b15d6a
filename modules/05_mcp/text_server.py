"""An MCP server for working on text, over stdio."""

from mcp.server.fastmcp import FastMCP

# Exercise: make a server with the tools `reverse` and `word_count`, and run it.
# Write your code here.
