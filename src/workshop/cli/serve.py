import asyncio
import contextlib

from workshop.cli.output import JsonOption, console, print_json
from workshop.course.system import served_system


def serve(as_json: JsonOption = False) -> None:
    """Start the whole system and keep it up, for curl and inspectors."""
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_serve(as_json))


async def _serve(as_json: bool) -> None:
    out = console(as_json)
    async with served_system() as servers:
        for name, server in servers.items():
            out.print(f"{name:<14}{'MCP' if name == 'math_mcp' else 'A2A'}  {server.url}")
        out.print(f"\nTry: curl {servers['orchestrator'].url}/.well-known/agent-card.json")
        out.print("Press Ctrl+C to stop.")
        if as_json:
            print_json({name: server.url for name, server in servers.items()})
        await asyncio.Event().wait()
