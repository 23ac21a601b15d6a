"""The coordinator and its specialists, each an A2A agent with its own card."""
