"""OpenTelemetry by hand. Spans go to a table for the page, and to a collector if one is set."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx
from langchain_core.messages import AIMessage
from opentelemetry import propagate, trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from support_desk.database import Database
from support_desk.repeated_calls import signature
from support_desk.step_view import http_tap
from support_desk.step_view.messages import reply_of
from support_desk.step_view.redaction import HIDDEN, SIGNED_TOKEN

MAX_TEXT = 8000
TABLES = [
    """CREATE TABLE IF NOT EXISTS spans (id TEXT PRIMARY KEY, trace TEXT, parent TEXT, name TEXT,
    service TEXT, input TEXT, output TEXT, model TEXT, started BIGINT, ended BIGINT,
    details TEXT)""",
    "CREATE INDEX IF NOT EXISTS spans_by_trace ON spans (trace)",
]
COLUMNS = "id, trace, parent, name, service, input, output, model, started, ended"
"""All but `details`, which only the step view needs."""

_details: dict[int, dict[str, Any]] = {}
"""For each running span, its `Step.details`. As attributes, they would go to the collector too."""


def new_provider(db: Database) -> TracerProvider:
    name = os.environ.get("OTEL_SERVICE_NAME", "support-desk")
    provider = TracerProvider(resource=Resource.create({"service.name": name}))
    provider.add_span_processor(_SpanTable(db))
    if any(os.environ.get(f"OTEL_EXPORTER_OTLP_{kind}ENDPOINT") for kind in ("", "TRACES_")):
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider


def with_trace(headers: dict[str, str]) -> dict[str, str]:
    """The headers, and a `traceparent` that makes the current span the parent of the callee's."""
    carrier = dict(headers)
    propagate.inject(carrier)
    return carrier


@contextmanager
def span(
    tracer: trace.Tracer, service: str, name: str, given: Any, headers: Mapping | None = None
) -> Iterator[trace.Span]:
    """A child of the current span or, with a request's headers, of the caller's."""
    parent = propagate.extract(headers) if headers else None
    text = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False, default=str)
    attributes = {"desk.service": service, "input.value": _cut(text)}
    with tracer.start_as_current_span(name, parent, attributes=attributes) as current:
        yield current


def set_output(output: str) -> None:
    current = trace.get_current_span()
    current.set_attribute("output.value", _cut(output))
    if output.startswith("Error"):
        current.set_status(trace.StatusCode.ERROR)


def set_reply(reply: AIMessage, otherwise: str = "") -> None:
    """Put a model's name and reply on the current span."""
    name = reply.response_metadata.get("model_name", "")
    trace.get_current_span().set_attribute("gen_ai.response.model", name)
    calls = [signature(call["name"], call["args"]) for call in reply.tool_calls]
    set_output(", ".join(calls) or reply.text or otherwise)
    usage: Any = reply.usage_metadata or {}
    tokens = [usage.get("input_tokens", 0), usage.get("output_tokens", 0)]
    details().update(reply=reply_of(reply), tokens=tokens)


def _cut(text: str) -> str:
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]} [cut here]"


def details() -> dict[str, Any]:
    """The current span's details, to add to."""
    return _details.get(trace.get_current_span().get_span_context().span_id, {})


def event_hooks() -> dict[str, list[Any]]:
    """For a client of our own services: they keep each MCP and A2A message with the current span."""
    wire = details().setdefault("wire", [])

    def listener_for(request: httpx.Request) -> http_tap.Listener:
        protocol = "A2A" if "a2a-version" in request.headers else "MCP"
        ends = {"protocol": protocol, "peer": request.url.path.strip("/").rpartition("/")[2]}
        return lambda sent, body: wire.append(
            {"at": time.time(), **ends, "sent": sent, "message": body}
        )

    return http_tap.event_hooks(listener_for)


class _SpanTable(SpanProcessor):
    """Writes each span as it starts and as it ends, so that the page can show work in progress."""

    def __init__(self, db: Database) -> None:
        self.db = db

    def on_start(self, span: ReadableSpan, parent_context: Any = None) -> None:
        self.on_end(span)
        _details[span.context.span_id] = {}

    def on_end(self, span: ReadableSpan) -> None:
        kept = _details.pop(span.context.span_id, None)
        attributes = span.attributes or {}
        self.db.run(
            """INSERT INTO spans VALUES
            (:id, :trace, :parent, :name, :service, :input, :output, :model, :started, :ended,
            :details) ON CONFLICT (id) DO UPDATE
            SET output = :output, model = :model, ended = :ended, details = :details""",
            id=f"{span.context.span_id:016x}",
            trace=f"{span.context.trace_id:032x}",
            parent=f"{span.parent.span_id:016x}" if span.parent else "",
            name=span.name,
            service=attributes.get("desk.service"),
            input=attributes.get("input.value"),
            output=attributes.get("output.value", span.status.description),
            model=attributes.get("gen_ai.response.model"),
            started=span.start_time,
            ended=span.end_time,
            # A decision travels with a signed token, which must not be stored.
            details=SIGNED_TOKEN.sub(HIDDEN, json.dumps(kept, default=str)) if kept else None,
        )
