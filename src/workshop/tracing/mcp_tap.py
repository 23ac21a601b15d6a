"""Listening to the JSON-RPC of an MCP session, on any transport."""

from typing import Any

from opentelemetry.trace import INVALID_SPAN, Span, get_current_span

from workshop import patches
from workshop.tracing.wire import Peer

_HANDSHAKE = ("initialize", "notifications/initialized", "tools/list")
_BEFORE_LISTING = 3
"""`initialize`, its result, and the notification."""


def tap(session: Any, name: str) -> None:
    listener = _Listener(Peer("MCP", f"{name}_server"))
    patches.wrap_mcp_streams(session, lambda stream: _Stream(stream, listener))


class _Listener:
    """A request is sent in its caller's task. Its result comes in another, and is known by its id."""

    def __init__(self, peer: Peer) -> None:
        self.peer = peer
        self.waiting: dict[Any, tuple[str, Span]] = {}

    def __call__(self, sent: bool, rpc: Any) -> None:
        method, request_id = getattr(rpc, "method", ""), getattr(rpc, "id", None)
        if sent and method:
            span = get_current_span()
            if method == "notifications/cancelled":
                self.waiting.pop((rpc.params or {}).get("requestId"), None)
            elif method == "tools/list" and not (rpc.params or {}).get("cursor"):
                del self.peer.handshake[_BEFORE_LISTING:]
            if request_id is not None:
                self.waiting[request_id] = method, span
        elif not sent and not method:
            method, span = self.waiting.pop(request_id, ("", INVALID_SPAN))
        else:  # progress, a log line or a question from the server, or our answer to one
            method, span = "", next(reversed(self.waiting.values()), ("", INVALID_SPAN))[1]
        if method in _HANDSHAKE:
            self.peer.keep_handshake(sent, message := _as_json(rpc))
            self.peer.introduce(span)
            for tool in message.get("result", {}).get("tools") or []:
                if isinstance(tool, dict):
                    self.peer.provides(str(tool.get("name")), str(tool.get("description") or ""))
        elif span.is_recording():
            self.peer.note(span, sent, _as_json(rpc))


def _as_json(rpc: Any) -> dict[str, Any]:
    return rpc.model_dump(mode="json", by_alias=True, exclude_none=True)


class _Stream:
    """One of a session's two streams, which also tells a listener of each message."""

    def __init__(self, inner: Any, listen: _Listener) -> None:
        self.inner, self.listen = inner, listen

    async def send(self, item: Any) -> None:
        self.listen(True, item.message.root)
        await self.inner.send(item)

    def __aiter__(self) -> "_Stream":
        return self

    async def __anext__(self) -> Any:
        item = await anext(self.inner)
        if not isinstance(item, Exception):
            self.listen(False, item.message.root)
        return item

    async def __aenter__(self) -> "_Stream":
        await self.inner.__aenter__()
        return self

    async def __aexit__(self, *error: Any) -> Any:
        self.listen.peer.close()
        return await self.inner.__aexit__(*error)
