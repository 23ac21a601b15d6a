"""OpenTelemetry by hand. Spans go to a table for the page, and to a collector if one is set."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from langchain_core.messages import AIMessage
from opentelemetry import propagate, trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from support_desk.database import Database
from support_desk.repeated_calls import signature

MAX_TEXT = 500
TABLES = [
    """CREATE TABLE IF NOT EXISTS spans (id TEXT PRIMARY KEY, trace TEXT, parent TEXT, name TEXT,
    service TEXT, input TEXT, output TEXT, model TEXT, started BIGINT, ended BIGINT)""",
    "CREATE INDEX IF NOT EXISTS spans_by_trace ON spans (trace)",
]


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
    attributes = {"desk.service": service, "input.value": str(given)[:MAX_TEXT]}
    with tracer.start_as_current_span(name, parent, attributes=attributes) as current:
        yield current


def set_output(output: str) -> None:
    current = trace.get_current_span()
    current.set_attribute("output.value", output[:MAX_TEXT])
    if output.startswith("Error"):
        current.set_status(trace.StatusCode.ERROR)


def set_reply(reply: AIMessage, otherwise: str = "") -> None:
    """Put a model's name and reply on the current span."""
    name = reply.response_metadata.get("model_name", "")
    trace.get_current_span().set_attribute("gen_ai.response.model", name)
    calls = [signature(call["name"], call["args"]) for call in reply.tool_calls]
    set_output(", ".join(calls) or reply.text or otherwise)


class _SpanTable(SpanProcessor):
    """Writes each span as it starts and as it ends, so that the page can show work in progress."""

    def __init__(self, db: Database) -> None:
        self.db = db

    def on_start(self, span: ReadableSpan, parent_context: Any = None) -> None:
        self.on_end(span)

    def on_end(self, span: ReadableSpan) -> None:
        attributes = span.attributes or {}
        self.db.run(
            """INSERT INTO spans VALUES
            (:id, :trace, :parent, :name, :service, :input, :output, :model, :started, :ended)
            ON CONFLICT (id) DO UPDATE SET output = :output, model = :model, ended = :ended""",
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
        )
