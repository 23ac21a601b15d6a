"""A span for each LangChain tool, and for each tool of an MCP server.

Both are wrapped in place. A callback could time a tool, but could not make its span the parent
of what the tool goes on to call.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any

from opentelemetry.trace import Span, get_current_span

from workshop.tracing import spans


@cache
def trace_tools() -> None:
    from langchain_core.messages import ToolMessage
    from langchain_core.tools import BaseTool

    run, arun = BaseTool.run, BaseTool.arun

    def finished(span: Span, result: Any) -> Any:
        if isinstance(result, ToolMessage):
            spans.set_output(span, str(result.text), failed=result.status == "error")
        else:
            spans.set_output(span, result)
        return result

    @wraps(run)
    def traced_run(self: BaseTool, tool_input: Any, *args: Any, **kwargs: Any) -> Any:
        with spans.running(spans.begin(self.name, "tool", given=_shown(tool_input))) as span:
            return finished(span, run(self, tool_input, *args, **kwargs))

    @wraps(arun)
    async def traced_arun(self: BaseTool, tool_input: Any, *args: Any, **kwargs: Any) -> Any:
        with spans.running(spans.begin(self.name, "tool", given=_shown(tool_input))) as span:
            return finished(span, await arun(self, tool_input, *args, **kwargs))

    BaseTool.run, BaseTool.arun = traced_run, traced_arun  # type: ignore[method-assign]


def _shown(arguments: Any) -> Any:
    """What the model sent, without the runtime that LangGraph adds."""
    if not isinstance(arguments, dict):
        return arguments
    return {name: value for name, value in arguments.items() if name != "runtime"}


@contextmanager
def remote_call(name: str, protocol: str, given: Any) -> Iterator[Span]:
    """The span of a call to another process. A tool that does only this is that span."""
    current = get_current_span()
    attributes = getattr(current, "attributes", None) or {}
    if attributes.get(spans.KIND) == "tool" and getattr(current, "name", "") == name:
        spans.turn_into_call(current, protocol)
        yield current
    else:
        with spans.running(spans.begin(name, "call", protocol, given)) as span:
            yield span


@cache
def trace_mcp_server() -> None:
    from mcp.server.fastmcp.tools import ToolManager

    call_tool = ToolManager.call_tool

    @wraps(call_tool)
    async def traced(
        self: ToolManager, name: str, arguments: Any, context: Any = None, **kwargs: Any
    ) -> Any:
        try:
            parent = spans.incoming(context.request_context.meta.model_dump())
        except (AttributeError, ValueError):  # no `_meta`, or no request at all
            parent = spans.incoming({})
        try:
            with spans.running(spans.begin(name, "server", "MCP", arguments, parent)) as span:
                result = await call_tool(self, name, arguments, context, **kwargs)
                spans.set_output(span, mcp_text(result[0] if isinstance(result, tuple) else result))
                return result
        finally:
            await spans.flush_exports()

    ToolManager.call_tool = traced  # type: ignore[assignment]


def mcp_text(blocks: Any) -> Any:
    if not isinstance(blocks, list):
        return blocks
    return "\n".join(getattr(block, "text", "(not text)") for block in blocks)
