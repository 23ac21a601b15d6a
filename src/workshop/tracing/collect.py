"""`trace`: gathering one run's spans into a tree."""

import json
import shutil
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from opentelemetry.context import Context

from workshop.errors import WorkshopError
from workshop.tracing import spans
from workshop.tracing.span_files import folder_of
from workshop.tracing.tool_spans import trace_tools


@dataclass
class Step:
    """One span. `end` is None while it runs, or if its process was killed."""

    id: str
    parent: str | None
    name: str
    kind: str
    protocol: str
    process: str
    pid: int
    input: str
    output: str
    wire: str
    tokens_in: int
    tokens_out: int
    failed: bool
    start: float
    end: float | None
    children: list["Step"] = field(default_factory=list, repr=False)

    def walk(self) -> Iterator["Step"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Trace:
    """All that happened inside a `with trace()` block, in every process on this machine."""

    def __init__(self, name: str) -> None:
        trace_tools()
        self.span = spans.begin(name, "run", parent=Context())
        if not self.span.is_recording():
            raise WorkshopError("Tracing is off. Unset OTEL_SDK_DISABLED and OTEL_TRACES_SAMPLER.")
        self._folder = folder_of(self.span.get_span_context().trace_id)
        self.id = self._folder.name
        self._final: Step | None = None
        self._reading = threading.Lock()  # a live view reads from another thread
        open_traces.append(self)

    def __repr__(self) -> str:
        return f"<trace of {len(self.steps)} steps>"

    @property
    def root(self) -> Step:
        with self._reading:
            return self._final or _read_tree(self._folder)

    @property
    def steps(self) -> list[Step]:
        return list(self.root.walk())

    @property
    def tokens(self) -> int:
        return sum(step.tokens_in + step.tokens_out for step in self.steps)

    def close(self) -> None:
        if self.span.is_recording():
            self.span.end()
        open_traces.remove(self)
        with self._reading:
            self._final = _read_tree(self._folder)
            shutil.rmtree(self._folder, ignore_errors=True)


open_traces: list[Trace] = []


@contextmanager
def trace(name: str = "in all") -> Iterator[Trace]:
    """Record every model call, tool, MCP call and A2A task of the block, for `show`."""
    with closing(Trace(name)) as collected, spans.running(collected.span):
        yield collected


def _read_tree(folder: Path) -> Step:
    steps: dict[str, Step] = {}
    for path in folder.glob("*.jsonl"):
        # What follows the last line break is empty, or still being written.
        for line in path.read_text(encoding="utf-8").split("\n")[:-1]:
            step = Step(**json.loads(line))
            steps[step.id] = step
    [root] = [step for step in steps.values() if step.parent is None]
    for step in sorted(steps.values(), key=lambda step: step.start):
        if step is not root:
            steps.get(step.parent or "", root).children.append(step)
    return root
