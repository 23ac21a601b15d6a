"""Module 02's guard against repeated tool calls, as LangChain middleware."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage

from workshop.errors import WorkshopError, shortened
from workshop.models.message_text import signature, text_of

MAX_REFUSALS = 2
_REFUSAL = "Error: you already made this call"


class RepeatedCallGuard(AgentMiddleware):
    """Refuses a call that the model has already made, and ends the run if the model insists.

    A call may be made again once if it failed, and after any new call, which may have changed its
    result. Each message from the user starts afresh.
    """

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        refusal = refuse_if_repeated(request.tool_call, request.state["messages"])
        return refusal or handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[..., Awaitable[Any]]
    ) -> Any:
        refusal = refuse_if_repeated(request.tool_call, request.state["messages"])
        return refusal or await handler(request)


@dataclass(frozen=True)
class _Made:
    call: tuple[str, dict[str, Any]]
    result: str
    failed: bool


def refuse_if_repeated(call: ToolCall, messages: Sequence[BaseMessage]) -> ToolMessage | None:
    """The guard's answer to a call, or None if the call may run."""
    name, args = wanted = call["name"], call["args"]
    history = _calls_since_the_user_spoke(messages)
    calls = [made.call for made in history]
    last_new = max((i for i in range(len(calls)) if calls[i] not in calls[:i]), default=0)
    same = [made for made in history[last_new:] if made.call == wanted]
    if not same or len(same) == 1 and same[0].failed:
        return None
    if sum(made.result.startswith(_REFUSAL) for made in same) >= MAX_REFUSALS:
        raise WorkshopError(
            f"The model kept repeating {shortened(signature(name, args), 120)}, so the run was "
            "stopped. Reword the task, or try another model."
        )
    text = f"{_REFUSAL}. It returned: {shortened(same[0].result, 300)}\nUse that result, and go on."
    return ToolMessage(text, tool_call_id=call["id"], name=name, status="error")


def _calls_since_the_user_spoke(messages: Sequence[BaseMessage]) -> list[_Made]:
    asked: dict[str | None, tuple[str, dict[str, Any]]] = {}
    history: list[_Made] = []
    for message in messages:
        if message.type == "human":
            history = []
        elif isinstance(message, AIMessage):
            asked |= {call["id"]: (call["name"], call["args"]) for call in message.tool_calls}
        elif isinstance(message, ToolMessage) and message.tool_call_id in asked:
            text = text_of(message)
            failed = message.status == "error" or text.startswith("Error")
            history.append(_Made(asked[message.tool_call_id], text, failed))
    return history
