"""The MCP servers. They fetch, and know nothing of models, so they start quickly."""
