"""Making spans, and carrying their context between processes."""

import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.trace import Span, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from workshop.errors import describe
from workshop.tracing.attributes import INPUT, KIND, OUTPUT, PROCESS, PROTOCOL, conventional

MAX_TEXT = 4000

_propagator = TraceContextTextMapPropagator()
_KINDS = {"call": trace.SpanKind.CLIENT, "server": trace.SpanKind.SERVER}


def process_name() -> str:
    name = Path(sys.argv[0]).stem if sys.argv else ""
    return "notebook" if "ipykernel" in name else name.lstrip("-") or "python"


def exporting() -> bool:
    names = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
    return any(os.environ.get(name) for name in names)


def sending_to_langsmith() -> bool:
    return os.environ.get("LANGSMITH_TRACING", "").lower() == "true"


@cache
def _files() -> Any:
    from workshop.tracing.span_files import SpanFiles

    return SpanFiles()


def turn_into_call(span: Span, name: str, protocol: str) -> None:
    """Mark a running tool's span as a call to another process, and update live views."""
    span.set_attributes({KIND: "call", PROTOCOL: protocol, **conventional(name, "call", protocol)})
    _files().write(span)


@cache
def _provider() -> Any:
    # Our own provider, not the global one, which belongs to whatever program imports us.
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    service = os.environ.get("OTEL_SERVICE_NAME") or process_name()
    provider = TracerProvider(resource=Resource.create({"service.name": service}))
    provider.add_span_processor(_files())
    if exporting():
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

        provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider


@cache
def _tracer() -> trace.Tracer:
    return _provider().get_tracer("workshop")


def begin(
    name: str, kind: str, protocol: str = "", given: Any = None, parent: Context | None = None
) -> Span:
    """Start a span, or return a non-recording one if no trace is open.

    `kind` is "run", "model", "tool", "call" (to another process) or "server" (its other end).
    """
    if not (kind == "run" or exporting() or is_collected(trace.get_current_span(parent))):
        return trace.INVALID_SPAN
    given = _whole_text(given)
    attributes = {KIND: kind, PROTOCOL: protocol, PROCESS: process_name(), INPUT: as_text(given)}
    attributes |= conventional(name, kind, protocol)
    span = _tracer().start_span(name, parent, _KINDS.get(kind, trace.SpanKind.INTERNAL), attributes)
    if len(given) > MAX_TEXT:
        note(span, input=given)
    return span


@contextmanager
def running(span: Span, current: bool = True) -> Iterator[Span]:
    """End the span with the block, noting any error. Unless `current`, it can have no children."""
    try:
        if current and span.is_recording():
            with trace.use_span(span, record_exception=False, set_status_on_exception=False):
                yield span
        else:
            yield span
    except BaseException as error:
        # LangGraph pauses for approval by raising, and a reader may leave a stream early.
        if type(error).__name__ not in ("GraphInterrupt", "GeneratorExit"):
            text = describe(error) if isinstance(error, Exception) else "Interrupted."
            set_output(span, text, failed=True)
        raise
    finally:
        if span.is_recording():
            span.end()


def set_output(span: Span, output: Any, failed: bool = False) -> None:
    if span.is_recording():
        span.set_attribute(OUTPUT, as_text(output := _whole_text(output)))
        if len(output) > MAX_TEXT:
            note(span, output=output)
        if failed:
            span.set_status(StatusCode.ERROR, as_text(output))


def is_collected(span: Span) -> bool:
    """Whether a `trace()` block on this machine is collecting the span's trace."""
    ids = span.get_span_context()
    return ids.trace_flags.sampled and bool(_files().file(ids.trace_id))


def note(span: Span, **details: Any) -> None:
    """Add to `Step.details`. These go only to `trace()`, and never to a collector."""
    if span.is_recording():
        _files().note(span, details)


def _whole_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def as_text(value: Any) -> str:
    """Short enough for an attribute."""
    text = _whole_text(value)
    return text if len(text) <= MAX_TEXT else f"{text[:MAX_TEXT]}… ({len(text)} characters)"


def outgoing() -> dict[str, str]:
    """The W3C `traceparent` of the current span, for a header or for MCP's `_meta`."""
    carrier: dict[str, str] = {}
    _propagator.inject(carrier)
    return carrier


def incoming(carrier: Mapping[str, Any]) -> Context:
    texts = {name: value for name, value in carrier.items() if isinstance(value, str)}
    return _propagator.extract(texts, Context())


async def flush_exports() -> None:
    """Send what is queued. A server does so before it replies, as it may be stopped right after."""
    import asyncio

    if exporting():
        await asyncio.to_thread(_provider().force_flush, 2000)
    if sending_to_langsmith() and "langchain_core" in sys.modules:
        from langsmith.run_trees import get_cached_client

        await asyncio.to_thread(get_cached_client().flush, timeout=2)
