"""Messages and tool calls as plain text."""

from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage


def text_of(message: BaseMessage) -> str:
    """A message's text. An MCP tool that returns a list gives one block for each item."""
    if isinstance(message, ToolMessage) and isinstance(message.content, list):
        blocks = message.content
        return "\n".join(b if isinstance(b, str) else b.get("text", "") for b in blocks)
    return str(message.text)


def signature(tool: str, args: dict[str, Any]) -> str:
    return f"{tool}({', '.join(f'{name}={value!r}' for name, value in args.items())})"
