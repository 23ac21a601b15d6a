"""`trace`: gathering one run's spans into a tree."""

import json
import shutil
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from opentelemetry.context import Context

from support_desk.step_view.run import Step as Step
from support_desk.step_view.run import as_tree
from workshop.errors import WorkshopError
from workshop.tracing import spans
from workshop.tracing.runs import Run
from workshop.tracing.span_files import folder_of
from workshop.tracing.tool_spans import trace_tools


class Trace(Run):
    """All that happened inside a `with trace()` block, in every process on this machine."""

    original = None

    def __init__(self, name: str) -> None:
        trace_tools()
        self.span = spans.begin(name, "run", parent=Context())
        if not self.span.is_recording():
            raise WorkshopError("Tracing is off. Unset OTEL_SDK_DISABLED and OTEL_TRACES_SAMPLER.")
        self._folder = folder_of(self.span.get_span_context().trace_id)
        self.id = self._folder.name
        self._lines: list[bytes] = []  # the folder's, once it is removed
        self._final: Step | None = None
        self._reading = threading.RLock()  # a live view reads from another thread
        open_traces.append(self)

    @property
    def root(self) -> Step:
        with self._reading:
            if self._final:
                return self._final
            root = _tree(self._read())
            if self._lines:
                self._final, self._lines = root, []
            return root

    @property
    def outline(self) -> Step:
        """The tree without its details, which is quick enough to redraw while the run goes on."""
        with self._reading:
            return self._final or _tree([line for line in self._read() if line[:1] == b"{"])

    def close(self) -> None:
        if self.span.is_recording():
            self.span.end()
        open_traces.remove(self)
        with self._reading:
            self._lines = self._read()
            shutil.rmtree(self._folder, ignore_errors=True)

    def _read(self) -> list[bytes]:
        if self._lines:
            return self._lines
        # What follows the last line break is empty, or still being written.
        files = self._folder.glob("*.jsonl")
        return [line for path in files for line in path.read_bytes().split(b"\n")[:-1]]


open_traces: list[Trace] = []


@contextmanager
def trace(name: str = "in all") -> Iterator[Trace]:
    """Record every model call, tool, MCP call and A2A task of the block, for `show`."""
    with closing(Trace(name)) as collected, spans.running(collected.span):
        yield collected


def _tree(lines: list[bytes]) -> Step:
    steps: dict[str, Step] = {}
    for line in map(json.loads, lines):
        if isinstance(line, dict):
            steps[line["id"]] = Step(**line)
        else:  # it follows the span's last line
            for details in line[1]:
                _add_details(steps[line[0]], details)
    return as_tree(steps.values())


def _add_details(step: Step, details: dict[str, Any]) -> None:
    for key, value in details.items():
        if key in ("input", "output"):  # too long for an attribute
            setattr(step, key, value)
        elif key in ("wire", "handshake", "pauses"):
            step.details.setdefault(key, []).extend(value)
        else:
            step.details[key] = value
