"""The LangChain callback handlers that give each tool a span, and note each interrupt."""

import time
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import ToolMessage
from langchain_core.tracers.context import register_configure_hook
from opentelemetry.trace import Span, get_current_span

from workshop.tracing import spans


class ToolSpans(BaseCallbackHandler):
    # Inline, the handler runs in the tool's own context, so its span is the parent of whatever
    # the tool goes on to call.
    run_inline = True
    ignore_chain = ignore_llm = ignore_chat_model = ignore_retriever = True

    def __init__(self) -> None:
        self._open: dict[UUID, tuple[Span, AbstractContextManager[Span]]] = {}

    def on_tool_start(
        self, serialized: dict[str, Any], input_str: str, *, run_id: UUID, **kwargs: Any
    ) -> None:
        given = input_str if kwargs.get("inputs") is None else kwargs["inputs"]
        block = spans.running(spans.begin(serialized["name"], "tool", given=given))
        self._open[run_id] = block.__enter__(), block

    def on_tool_end(self, output: Any, *, run_id: UUID, **kwargs: Any) -> None:
        span, block = self._open.pop(run_id)
        if isinstance(output, ToolMessage):
            spans.set_output(span, str(output.text), failed=output.status == "error")
        else:
            spans.set_output(span, output)
        block.__exit__(None, None, None)

    def on_tool_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> None:
        _interrupts.on_chain_error(error)
        self._open.pop(run_id)[1].__exit__(type(error), error, error.__traceback__)


class Interrupts(BaseCallbackHandler):
    run_inline = True
    ignore_agent = ignore_llm = ignore_chat_model = ignore_retriever = True

    def __init__(self) -> None:
        self._noted: set[str] = set()

    def on_chain_start(self, serialized: Any, inputs: Any, **kwargs: Any) -> None:
        if type(inputs).__name__ == "Command" and inputs.resume is not None:
            self._noted.clear()
            spans.note(get_current_span(), pauses=[{"at": time.time(), "answer": inputs.resume}])

    def on_chain_error(self, error: BaseException, **kwargs: Any) -> None:
        # An interrupt rises through every node and graph above it, and is noted at the first.
        if type(error).__name__ == "GraphInterrupt" and (span := get_current_span()).is_recording():
            for interrupt in error.args[0]:
                if interrupt.id not in self._noted:
                    self._noted.add(interrupt.id)
                    spans.note(span, pauses=[{"at": time.time(), "question": interrupt.value}])


_interrupts = Interrupts()


def register() -> None:
    # As the variable's default, the handler reaches every thread and task.
    register_configure_hook(ContextVar("tool_spans", default=ToolSpans()), inheritable=False)  # noqa: B039
    register_configure_hook(ContextVar("interrupts", default=_interrupts), inheritable=True)
