"""The MCP servers, each a script that speaks stdio."""
