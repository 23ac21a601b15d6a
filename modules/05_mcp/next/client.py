# /// script
# requires-python = ">=3.11"
# dependencies = ["mcp==2.4.1"]
#
# [tool.uv]
# exclude-newer = "2026-12-25T00:00:00Z"
# ///
"""Tries one call with mcp 2's client: uv run client.py MODE SERVER_COMMAND...

MODE is "legacy" (the handshake only), "2026-07-28" (that revision only) or "auto" (either).
"""

import asyncio
import sys

from mcp import Client, MCPError, StdioServerParameters


async def main(mode: str, command: str, *args: str) -> None:
    server = StdioServerParameters(command=command, args=list(args))
    async with Client(server, mode=mode) as client:
        try:
            await client.call_tool("add", {"a": 3, "b": 5})
            print("works, on", client.protocol_version)
        except MCPError as error:
            print("fails:", error)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    asyncio.run(main(*sys.argv[1:]))
