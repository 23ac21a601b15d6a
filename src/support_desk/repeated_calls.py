"""A guard against repeated tool calls, which small models make often."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage

MAX_REFUSALS = 2
_REFUSAL = "Error: you already made this call"


@dataclass(frozen=True)
class _Made:
    call: tuple[str, dict[str, Any]]
    result: str
    failed: bool


class RepeatedCallGuard(AgentMiddleware):
    """Refuses a call that the model has already made, and ends the run if the model insists.

    A call may be made again once if it failed, and after any new call, which may have changed its
    result. Each message from the user starts afresh.
    """

    error: type[Exception] = RuntimeError
    """What is raised to end the run."""

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Any]) -> Any:
        return self.refusal(request.tool_call, request.state["messages"]) or handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[..., Awaitable[Any]]
    ) -> Any:
        return self.refusal(request.tool_call, request.state["messages"]) or await handler(request)

    @classmethod
    def refusal(cls, call: ToolCall, messages: Sequence[BaseMessage]) -> ToolMessage | None:
        """The guard's answer to a call, or None if the call may run."""
        name, args = wanted = call["name"], call["args"]
        history = _calls_since_the_user_spoke(messages)
        calls = [made.call for made in history]
        last_new = max((i for i in range(len(calls)) if calls[i] not in calls[:i]), default=0)
        same = [made for made in history[last_new:] if made.call == wanted]
        if not same or len(same) == 1 and same[0].failed:
            return None
        if sum(made.result.startswith(_REFUSAL) for made in same) >= MAX_REFUSALS:
            raise cls.error(
                f"The model kept repeating {_shortened(signature(name, args), 120)}, so the run "
                "was stopped. Reword the task, or try another model."
            )
        result = _shortened(same[0].result, 300)
        text = f"{_REFUSAL}. It returned: {result}\nUse that result, and go on."
        return ToolMessage(text, tool_call_id=call["id"], name=name, status="error")


def signature(tool: str, args: dict[str, Any]) -> str:
    """A call as Python would write it."""
    return f"{tool}({', '.join(f'{name}={value!r}' for name, value in args.items())})"


def _shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def _calls_since_the_user_spoke(messages: Sequence[BaseMessage]) -> list[_Made]:
    asked: dict[str | None, tuple[str, dict[str, Any]]] = {}
    history: list[_Made] = []
    for message in messages:
        if message.type == "human":
            history = []
        elif isinstance(message, AIMessage):
            asked |= {call["id"]: (call["name"], call["args"]) for call in message.tool_calls}
        elif isinstance(message, ToolMessage) and message.tool_call_id in asked:
            # An MCP tool that returns a list gives one block for each item.
            text = "\n".join(b["text"] for b in message.content_blocks if b["type"] == "text")
            failed = message.status == "error" or text.startswith("Error")
            history.append(_Made(asked[message.tool_call_id], text, failed))
    return history
