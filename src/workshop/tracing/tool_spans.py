"""A span for each LangChain tool, and for each tool of an MCP server."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from opentelemetry.trace import Span, get_current_span

from workshop import patches
from workshop.tracing import attributes, spans


@cache
def trace_tools() -> None:
    """From now on, every LangChain tool in this process gets a span while a trace is open."""
    from workshop.tracing.tool_callback import register

    register()


@contextmanager
def remote_call(name: str, protocol: str, given: Any) -> Iterator[Span]:
    """The span of a call to another process.

    If the running tool has the same name, its span is reused instead of nesting a second.
    """
    current = get_current_span()
    kind = (getattr(current, "attributes", None) or {}).get(attributes.KIND)
    if kind == "tool" and getattr(current, "name", "") == name:
        spans.turn_into_call(current, name, protocol)
        yield current
    else:
        with spans.running(spans.begin(name, "call", protocol, given)) as span:
            yield span


def trace_mcp_server() -> None:
    patches.wrap_fastmcp_tool_calls(_traced_call)


async def _traced_call(
    manager: Any, call_tool: Any, name: str, arguments: Any, context: Any = None, **kwargs: Any
) -> Any:
    try:
        parent = spans.incoming(context.request_context.meta.model_dump())
    except (AttributeError, ValueError):  # no `_meta`, or no request at all
        parent = spans.incoming({})
    try:
        with spans.running(spans.begin(name, "server", "MCP", arguments, parent)) as span:
            result = await call_tool(manager, name, arguments, context, **kwargs)
            spans.set_output(span, mcp_text(result[0] if isinstance(result, tuple) else result))
            return result
    finally:
        await spans.flush_exports()


def mcp_text(blocks: Any) -> Any:
    if not isinstance(blocks, list):
        return blocks
    return "\n".join(getattr(block, "text", "(not text)") for block in blocks)
