"""An MCP server over HTTP that answers only to the bearer token in COUNTER_TOKEN."""

import os
import secrets

from counter_server import mcp
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from workshop import serve_http

inner = mcp.streamable_http_app()
expected = f"Bearer {os.environ['COUNTER_TOKEN']}".encode()


async def app(scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        given = Headers(scope=scope).get("authorization", "").encode()
        if not secrets.compare_digest(given, expected):
            refusal = PlainTextResponse("A token is needed.", 401, {"WWW-Authenticate": "Bearer"})
            return await refusal(scope, receive, send)
    await inner(scope, receive, send)


if __name__ == "__main__":
    serve_http(app, path="/mcp")
