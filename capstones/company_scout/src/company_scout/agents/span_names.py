"""Naming a trace's spans after the agents, which here share one process."""

from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry.trace import get_current_span

from workshop.tracing import spans


def name_this_server(agent: str) -> None:
    get_current_span().set_attribute(spans.PROCESS, agent)


@contextmanager
def labelled_call(caller: str, tool: str, given: object, label: str) -> Iterator[None]:
    """The block's MCP or A2A call to `tool` reuses this span instead of nesting a second."""
    with spans.running(spans.begin(tool, "tool", given=given)) as span:
        span.set_attribute(spans.PROCESS, caller)
        try:
            yield
        finally:
            span.update_name(label)
