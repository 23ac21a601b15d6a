"""What every agent of the desk runs with: its customer, its limits, and a span for its model."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from langchain.agents.middleware import ModelCallLimitMiddleware, wrap_model_call
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.tracers.context import register_configure_hook
from opentelemetry.trace import Tracer
from pydantic import ValidationError

from support_desk import tracing
from support_desk.repeated_calls import RepeatedCallGuard
from support_desk.step_view.messages import prompt_of

MAX_MODEL_CALLS = 6
MODEL_TIMEOUT_SECONDS = 600
"""Generous, because a model on a laptop can take minutes."""


@dataclass(frozen=True)
class Customer:
    """The runtime context. Tools can read it, and the model can neither see nor set it."""

    id: str
    turn: str = ""
    """The turn that the front desk is working on."""
    question: dict | None = None
    """What an outside agent asked in the last turn: {"agent", "task_id", "context_id"}."""


class _KeepPrompt(BaseCallbackHandler):
    """Keeps all that a model is sent with the current span, for the step view."""

    run_inline = True

    def on_chat_model_start(self, serialized: Any, messages: list, **call: Any) -> None:
        tracing.details()["prompt"] = prompt_of(messages[0], call["invocation_params"])


_keep_prompt: ContextVar[_KeepPrompt | None] = ContextVar("keep_prompt", default=None)
register_configure_hook(_keep_prompt, inheritable=True)


@asynccontextmanager
async def model_span(tracer: Tracer, service: str, given: str) -> AsyncIterator[None]:
    """A span and a time limit for one model call."""
    _keep_prompt.set(_KeepPrompt())
    with tracing.span(tracer, service, "chat", given):
        async with asyncio.timeout(MODEL_TIMEOUT_SECONDS):
            yield


def standard_middleware(tracer: Tracer, service: str) -> list[Any]:
    @wrap_model_call
    async def trace_model(request: Any, handler: Any) -> Any:
        async with model_span(tracer, service, request.messages[-1].text):
            response = await handler(request)
            tracing.set_reply(response.result[-1])
            return response

    # A thread is one turn or one task. Unlike a run's count, a thread's lasts through a pause.
    limit = ModelCallLimitMiddleware(thread_limit=MAX_MODEL_CALLS, exit_behavior="error")
    return [limit, RepeatedCallGuard(), trace_model]


def reason(error: BaseException) -> str:
    """Why a run failed, in one line."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return ": ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
    return str(error).partition("\n")[0] or type(error).__name__
