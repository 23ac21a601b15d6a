"""A company scout: a production-shaped team of agents on MCP and A2A."""
