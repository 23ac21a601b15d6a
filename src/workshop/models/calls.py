"""The tool calls of a run, with those that remote agents made on its behalf."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from workshop.models.message_text import text_of


@dataclass(frozen=True)
class ToolUse:
    agent: str
    tool: str
    args: dict[str, Any]
    result: str


def remote_uses(message: BaseMessage) -> list[ToolUse]:
    """What a remote agent did to produce this tool result."""
    artifact = getattr(message, "artifact", None)
    uses = artifact.get("remote_calls", []) if isinstance(artifact, dict) else []
    return [ToolUse(**use) for use in uses]


def tool_uses(messages: Iterable[BaseMessage], agent: str) -> list[ToolUse]:
    arguments: dict[str | None, tuple[str, dict[str, Any]]] = {}
    uses = []
    for message in messages:
        if isinstance(message, AIMessage):
            arguments |= {call["id"]: (call["name"], call["args"]) for call in message.tool_calls}
        elif isinstance(message, ToolMessage) and message.tool_call_id in arguments:
            uses.append(ToolUse(agent, *arguments[message.tool_call_id], text_of(message)))
            uses += remote_uses(message)
    return uses
