"""Child processes, held MCP connections, and the A2A door and client."""
