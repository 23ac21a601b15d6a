"""What every agent of the desk runs with: its customer, its limits, and a span for its model."""

from dataclasses import dataclass
from typing import Any

from langchain.agents.middleware import ModelCallLimitMiddleware, wrap_model_call, wrap_tool_call
from langchain_core.messages import ToolMessage
from opentelemetry.trace import Tracer

from support_desk import tracing

MAX_MODEL_CALLS = 6


@dataclass(frozen=True)
class Customer:
    """The runtime context. Tools can read it, and the model can neither see nor set it."""

    id: str


@wrap_tool_call
async def refuse_repeats(request: Any, handler: Any) -> Any:
    """Small models repeat a call that has worked, and staff would be asked a second time."""
    call = request.tool_call
    for earlier in (c for m in request.state["messages"] for c in getattr(m, "tool_calls", [])):
        if earlier["id"] == call["id"]:
            break
        if (earlier["name"], earlier["args"]) == (call["name"], call["args"]):
            text = "Error: you already made this call. Answer with its result."
            return ToolMessage(text, tool_call_id=call["id"], status="error")
    return await handler(request)


def standard_middleware(tracer: Tracer, service: str) -> list[Any]:
    @wrap_model_call
    async def trace_model(request: Any, handler: Any) -> Any:
        with tracing.span(tracer, service, "chat", request.messages[-1].text) as span:
            response = await handler(request)
            reply = response.result[-1]
            span.set_attribute(
                "gen_ai.response.model", reply.response_metadata.get("model_name", "")
            )
            calls = [f"{call['name']}({call['args']})" for call in reply.tool_calls]
            tracing.set_output(", ".join(calls) or reply.text)
            return response

    # A thread is one turn or one task. Unlike a run's count, a thread's lasts through a pause.
    limit = ModelCallLimitMiddleware(thread_limit=MAX_MODEL_CALLS, exit_behavior="error")
    return [limit, refuse_repeats, trace_model]


def reason(error: BaseException) -> str:
    """Why a run failed, in one line."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return str(error).partition("\n")[0] or type(error).__name__
