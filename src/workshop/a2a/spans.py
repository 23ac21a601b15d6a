"""The server's half of a trace across A2A."""

import logging
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from a2a.helpers import get_artifact_text, get_message_text
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import Event, EventQueue
from a2a.types import Message, TaskArtifactUpdateEvent, TaskState
from a2a.utils.errors import A2AError, InternalError
from opentelemetry.trace import Span

from workshop import notices
from workshop.a2a.tasks import FAILED
from workshop.tracing import spans
from workshop.tracing.tool_spans import trace_tools

_RUNNING = (TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING)
_FAILED = (TaskState.TASK_STATE_FAILED, TaskState.TASK_STATE_REJECTED)


class TracedExecutor(AgentExecutor):
    """Gives any executor a span for each task, under the caller's `traceparent` header.

    It also keeps the text of any exception from the caller.
    """

    def __init__(self, inner: AgentExecutor, name: str) -> None:
        trace_tools()
        self.inner, self.name = inner, name

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        headers = context.call_context.state.get("headers", {})
        given, parent = context.get_user_input(), spans.incoming(headers)
        span = spans.begin(self.name, "server", "A2A", given, parent)
        notices.serving.set(True)
        try:
            with spans.running(span), _langsmith_parent(headers):
                await self.inner.execute(context, _EndingSpan(event_queue, span))
        except A2AError:
            raise  # The protocol's own errors are written for the caller.
        except Exception as error:
            # The SDK would send the exception's text to the caller.
            logging.getLogger(__name__).exception("The task failed")
            raise InternalError(message=FAILED) from error

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await self.inner.cancel(context, event_queue)


def _langsmith_parent(headers: dict[str, str]) -> AbstractContextManager[Any]:
    if not (spans.sending_to_langsmith() and "langsmith-trace" in headers):
        return nullcontext()
    from langsmith import tracing_context

    return tracing_context(parent={"langsmith-trace": headers["langsmith-trace"]})


class _EndingSpan(EventQueue):
    """Ends the span just before the last event, so that it is there when the caller looks."""

    def __init__(self, inner: EventQueue, span: Span) -> None:
        self.inner, self.span = inner, span
        self.delivered: list[str] = []

    async def enqueue_event(self, event: Event) -> None:
        if isinstance(event, TaskArtifactUpdateEvent):
            self.delivered.append(get_artifact_text(event.artifact))
        elif isinstance(event, Message):
            await self._end(get_message_text(event), failed=False)
        elif event.status.state not in _RUNNING:
            text = "\n".join(self.delivered) or get_message_text(event.status.message)
            await self._end(text, failed=event.status.state in _FAILED)
        await self.inner.enqueue_event(event)

    async def _end(self, output: str, failed: bool) -> None:
        if self.span.is_recording():
            spans.set_output(self.span, output, failed)
            self.span.end()
        await spans.flush_exports()
