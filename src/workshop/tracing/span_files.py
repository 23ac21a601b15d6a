"""Collecting spans from several processes through files, with a folder for each trace.

`trace()` makes the folder and removes it. Each process adds lines to a file of its own there,
and writes nothing if there is no folder. A line is a span's object, or [its id, its details].
"""

import contextlib
import json
import os
import threading
from pathlib import Path
from typing import Any

from opentelemetry.context import Context
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanProcessor

from workshop.settings import home
from workshop.tracing import attributes


def folder_of(trace_id: int) -> Path:
    return home() / "traces" / f"{trace_id:032x}"


class SpanFiles(SpanProcessor):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._latest: tuple[int, Path | None] | None = None
        self._details: dict[int, list[dict[str, Any]]] = {}

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        # Written at the start too, for live views, and in case the process is killed.
        if span.parent is None and (span.attributes or {}).get(attributes.KIND) == "run":
            folder_of(span.context.trace_id).mkdir(parents=True, exist_ok=True)
        self.write(span)

    def on_end(self, span: ReadableSpan) -> None:
        self.write(span, self._details.pop(span.context.span_id, None))

    def note(self, span: ReadableSpan, details: dict[str, Any]) -> None:
        """Kept until the span ends, since opening a file costs more than all else here."""
        self._details.setdefault(span.context.span_id, []).append(details)

    def write(self, span: ReadableSpan, details: list[dict[str, Any]] | None = None) -> None:
        values = span.attributes or {}
        line = {
            "id": f"{span.context.span_id:016x}",
            "parent": f"{span.parent.span_id:016x}" if span.parent else None,
            "name": span.name,
            "kind": values.get(attributes.KIND),
            "protocol": values.get(attributes.PROTOCOL),
            "process": values.get(attributes.PROCESS),
            "pid": os.getpid(),
            "input": values.get(attributes.INPUT, ""),
            "output": values.get(attributes.OUTPUT, ""),
            "tokens_in": values.get(attributes.TOKENS_IN, 0),
            "tokens_out": values.get(attributes.TOKENS_OUT, 0),
            "failed": not span.status.is_ok,
            "start": (span.start_time or 0) / 1e9,
            "end": span.end_time and span.end_time / 1e9,
        }
        lines = [line, [line["id"], details]] if details else [line]
        text = "".join(json.dumps(each, default=str) + "\n" for each in lines)
        if path := self.file(span.context.trace_id):
            with self._lock, contextlib.suppress(FileNotFoundError), open(path, "ab") as file:
                file.write(text.encode())

    def file(self, trace_id: int) -> Path | None:
        """This process's file, if the trace is being collected."""
        # Remembered, since finding the home means reading the settings.
        latest = self._latest
        if not latest or latest[0] != trace_id:
            folder = folder_of(trace_id)
            path = folder / f"{os.getpid()}.jsonl" if folder.exists() else None
            latest = self._latest = trace_id, path
        return latest[1]
