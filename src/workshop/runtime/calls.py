"""The tool calls of a run, with those that remote agents made on its behalf."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage


@dataclass(frozen=True)
class ToolUse:
    agent: str
    tool: str
    args: dict[str, Any]
    result: str


def text_of(message: BaseMessage) -> str:
    """A message's text. An MCP tool that returns a list gives one block for each item."""
    if isinstance(message, ToolMessage) and isinstance(message.content, list):
        blocks = message.content
        return "\n".join(b if isinstance(b, str) else b.get("text", "") for b in blocks)
    return str(message.text)


def signature(tool: str, args: dict[str, Any]) -> str:
    return f"{tool}({', '.join(f'{name}={value!r}' for name, value in args.items())})"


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
