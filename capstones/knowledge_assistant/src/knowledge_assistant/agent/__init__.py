"""The agent: its tools, its graph and its memory. It has no user interface."""
