"""Keeping the messages of MCP and A2A connections, for the step view."""

import time
from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any

from opentelemetry.trace import Span, get_current_span

from workshop.tracing import spans

_by_tool: dict[tuple[str, str], "Peer"] = {}


class Peer:
    """The other end of a connection.

    A connection is usually set up before any trace opens. So its handshake is kept, and goes into
    each trace in which the connection is used, or its tools are offered to a model.
    """

    def __init__(self, protocol: str, name: str = "") -> None:
        self.protocol, self.name = protocol, name
        self.handshake: list[dict[str, Any]] = []

    def keep_handshake(self, sent: bool, message: Any) -> None:
        self.handshake.append({"at": time.time(), "sent": sent, "message": message})

    def provides(self, tool: str, description: str) -> None:
        _by_tool[tool, description] = self

    def close(self) -> None:
        self.handshake = []

    def introduce(self, span: Span) -> None:
        """Note the part of the handshake that the span's trace does not have yet."""
        trace_id, new = span.get_span_context().trace_id, []
        for entry in self.handshake if span.is_recording() else []:
            if entry.get("trace") != trace_id:
                entry["trace"] = trace_id
                new.append(self._entry(entry["at"], entry["sent"], entry["message"]))
        if new:
            spans.note(span, handshake=new)

    def note(self, span: Span, sent: bool, message: Any) -> None:
        self.introduce(span)
        spans.note(span, wire=[self._entry(time.time(), sent, message)])

    def _entry(self, at: float, sent: bool, message: Any) -> dict[str, Any]:
        ends = {"protocol": self.protocol, "peer": self.name}
        return {"at": at, **ends, "sent": sent, "message": message}


def introduce_providers(span: Span, tools: Iterable[dict[str, Any]]) -> None:
    """Note where each of a model's tools came from."""
    for tool in (tool.get("function", tool) for tool in tools):
        if peer := _by_tool.get((tool.get("name"), tool.get("description", ""))):
            peer.introduce(span)


a2a_peer: ContextVar[Peer | None] = ContextVar("a2a_peer", default=None)
"""Whom this task's HTTP requests go to. While it has no name, its card is being fetched."""


def a2a_event_hooks() -> dict[str, list[Any]]:
    from support_desk.step_view.http_tap import Listener, event_hooks

    def listener_for(_request: Any) -> Listener | None:
        peer, span = a2a_peer.get(), get_current_span()
        if peer and not peer.name:
            return peer.keep_handshake
        if peer and span.is_recording():
            return lambda sent, message: peer.note(span, sent, message)
        return None

    return event_hooks(listener_for)
