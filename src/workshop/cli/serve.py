import asyncio
import contextlib

from workshop.app.output import JsonOption, console, print_json
from workshop.cli.arguments import McpOption
from workshop.system.team import serve_system


def serve(as_json: JsonOption = False, mcp: McpOption = None) -> None:
    """Start the whole system and keep it up, for curl and inspectors."""
    out = console(as_json)

    def announce(urls: dict[str, str]) -> None:
        for name, url in urls.items():
            out.print(f"{name:<14}{'MCP' if name == 'math_mcp' else 'A2A'}  {url}")
        out.print(f"\nTry: curl {urls['orchestrator']}/.well-known/agent-card.json")
        out.print("Press Ctrl+C to stop.")
        if as_json:
            print_json(urls)

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve_system(announce, mcp))
