"""Event hooks for an httpx client that report each JSON body that it sends or receives."""

import json
import re
from collections.abc import AsyncIterator, Callable
from typing import Any

import httpx

Listener = Callable[[bool, Any], None]
"""Takes whether a message was sent, and the message."""


def event_hooks(listener_for: Callable[[httpx.Request], Listener | None]) -> dict[str, list[Any]]:
    async def on_request(request: httpx.Request) -> None:
        if listen := listener_for(request):
            request.extensions["listener"] = listen
            if request.method == "POST":
                listen(True, _parsed(request.content))
            elif request.url.path.endswith(".json"):
                listen(True, {"GET": request.url.path})

    async def on_response(response: httpx.Response) -> None:
        if not (listen := response.request.extensions.get("listener")):
            return
        if "text/event-stream" in response.headers.get("content-type", ""):
            _tee_events(response, listen)
        elif response.is_error:
            listen(False, {"HTTP": response.status_code, "body": _parsed(await response.aread())})
        elif body := await response.aread():
            listen(False, _parsed(body))

    return {"request": [on_request], "response": [on_response]}


def _tee_events(response: Any, listen: Listener) -> None:
    """Report each server-sent event as the client reads it, so that the stream stays a stream."""
    read = response.aiter_bytes

    async def aiter_bytes(*args: Any, **options: Any) -> AsyncIterator[bytes]:
        unfinished = b""
        async for chunk in read(*args, **options):
            *events, unfinished = re.split(rb"\r?\n\r?\n", unfinished + chunk)
            for event in events:
                if data := b"\n".join(re.findall(rb"^data: ?(.*)", event, re.M)):
                    listen(False, _parsed(data))
            yield chunk

    response.aiter_bytes = aiter_bytes


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return body.decode(errors="replace")
