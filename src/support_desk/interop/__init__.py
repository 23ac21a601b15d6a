"""Other people's MCP servers and A2A agents, as they are really written.

Nothing here is particular to the desk, and you need not read it to change the desk.
"""


class InteropError(Exception):
    """Somebody else's file, server or agent cannot be used. The message says why."""
