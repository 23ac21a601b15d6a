"""Servers that keep what they received and sent, to hold a trace against."""

import json

from mcp.server.fastmcp import FastMCP


def listening(app, received, sent):
    """The ASGI app, which now adds each request's JSON and each response's text to those lists."""

    async def listen(scope, receive, send):
        async def receive_and_keep():
            if (event := await receive()).get("body"):
                received.append(json.loads(event["body"]))
            return event

        async def keep_and_send(event):
            for line in event.get("body", b"").decode().splitlines():
                if line.startswith(("data: {", "{")):
                    sent.append(json.loads(line.removeprefix("data: ")))
            await send(event)

        await app(scope, receive_and_keep, keep_and_send)

    return listen


def multiplier():
    mcp = FastMCP("multiplier", log_level="ERROR")

    @mcp.tool()
    def multiply(a: int, b: int) -> int:
        """Multiply two numbers."""
        return a * b

    return mcp.streamable_http_app()
