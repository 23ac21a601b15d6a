"""The agent: its tools, its graph and its memory. It knows nothing of any screen."""
