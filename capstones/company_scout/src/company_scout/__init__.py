"""A company scout: a team of agents on A2A, over sources on MCP."""
