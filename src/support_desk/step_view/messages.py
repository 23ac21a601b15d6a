"""A model call's prompt and reply, in one form for every provider."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel


def prompt_of(messages: Sequence[BaseMessage], options: Mapping[str, Any]) -> dict[str, Any]:
    """`options` are those of the call, with its tools as the provider's integration wrote them."""
    prompt: dict[str, Any] = {"messages": convert_to_openai_messages(messages)}
    if tools := list(_tools(options.get("tools") or [])):
        prompt["tools"] = tools
    if isinstance(form := options.get("response_format"), dict):
        prompt["response_format"] = form
    return prompt


def _tools(tools: Sequence[Any]) -> Iterator[dict[str, Any]]:
    for tool in tools:
        if isinstance(tool, BaseModel):
            tool = tool.model_dump(mode="json", exclude_none=True)
        if "function_declarations" in tool:
            yield from _tools(tool["function_declarations"])
        elif "function" in tool or "name" in tool:  # a provider's built-in tool may have neither
            yield convert_to_openai_tool(tool)


def reply_of(reply: AIMessage) -> dict[str, Any]:
    calls: list[Any] = [*reply.tool_calls, *reply.invalid_tool_calls]
    name = reply.response_metadata.get("model_name") or ""
    return {
        # llama.cpp gives the file's whole path, which may have the user's name in it.
        "model": PureWindowsPath(name).stem if name.endswith(".gguf") else name,
        "text": str(reply.text),
        "calls": [{"name": call["name"], "args": call["args"]} for call in calls],
    }
