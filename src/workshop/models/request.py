"""Reading a chat-completions request, and rejecting what a hosted API rejects."""

import json
import re
from dataclasses import dataclass
from typing import Any

from workshop.models.reply import Call

Json = dict[str, Any]


class BadRequest(Exception):
    """Becomes an HTTP 400."""


@dataclass(frozen=True)
class Result:
    """A finished tool call."""

    call: Call
    text: str


def content_of(message: Json) -> str:
    """A message's text, whether it came as a string or as a list of blocks."""
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part if isinstance(part, str) else part.get("text", "") for part in content)


def texts_from(messages: list[Json], *roles: str) -> list[str]:
    return [content_of(message) for message in messages if message["role"] in roles]


def parse_arguments(text: str) -> Json | str:
    try:
        return json.loads(text)
    except ValueError:
        return text


def tool_results(messages: list[Json]) -> list[Result]:
    """Each answered call in these messages, in the order of the calls."""
    answers = {m["tool_call_id"]: content_of(m) for m in messages if m["role"] == "tool"}
    return [
        Result(
            Call(made["function"]["name"], parse_arguments(made["function"]["arguments"])),
            answers[made["id"]],
        )
        for message in messages
        for made in message.get("tool_calls") or []
    ]


def validate(request: Json) -> None:
    if not request.get("messages"):
        raise BadRequest("There are no messages. Send at least one.")
    for tool in request.get("tools") or []:
        name = tool["function"]["name"]
        if not re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name):
            raise BadRequest(
                f"The tool name {name!r} is not valid. Use up to 64 letters, digits, _ and -."
            )
    waiting: list[str] = []
    for message in request["messages"]:
        if message["role"] != "tool":
            _require_answers(waiting)
            waiting = [made["id"] for made in message.get("tool_calls") or []]
        elif message["tool_call_id"] in waiting:
            waiting.remove(message["tool_call_id"])
        else:
            raise BadRequest(
                f"The tool result for {message['tool_call_id']} answers no call. "
                "The model's own message, with that call in it, must come just before."
            )
    _require_answers(waiting)


def _require_answers(waiting: list[str]) -> None:
    if waiting:
        raise BadRequest(
            f"No tool result answers {', '.join(waiting)}. "
            "Each tool call needs its own tool message before the conversation goes on. "
            "If a run was interrupted or is waiting for approval, resume it or use a new thread_id."
        )
