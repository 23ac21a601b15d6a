"""An agent's reply is a yes or no, data or text. It travels as an A2A data part or as text."""

import json
import re
from dataclasses import asdict, dataclass
from typing import Any

from a2a.helpers import new_data_part, new_text_part
from a2a.types import Part

from workshop.a2a import Answer


@dataclass(frozen=True)
class Verdict:
    yes: bool
    reason: str = ""


Reply = Verdict | dict[str, Any] | list[Any] | str


def as_part(reply: Reply, as_data: bool) -> Part:
    """A caller that sent data gets data back. One that sent text gets text, which it can read."""
    if as_data and not isinstance(reply, str):
        data = asdict(reply) if isinstance(reply, Verdict) else reply
        return new_data_part(data, "application/json")
    kind = "application/json" if isinstance(reply, dict | list) else "text/plain"
    return new_text_part(write_reply(reply), kind)


def reply_in(answer: Answer) -> Reply:
    match answer.data:
        case [{"yes": bool(yes), "reason": str(reason)}]:
            return Verdict(yes, reason)
        case [dict() | list() as data]:
            return data
    return read_reply(answer.text)


def write_reply(reply: Reply) -> str:
    if isinstance(reply, Verdict):
        return ("yes" if reply.yes else "no") + (f": {reply.reason}" if reply.reason else "")
    return reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)


def read_reply(text: str) -> Reply:
    """For an agent that sends no data parts."""
    text = text.strip()
    # The mark after the word is what tells "No, it is off topic" from "No company is stale".
    if said := re.fullmatch(r"(?is)[*\"]*(yes|no|true|false)[*\"]*(?: *[.,:!\n–—]| -|$)(.*)", text):
        return Verdict(said[1].lower() in ("yes", "true"), said[2].strip("* \n"))
    fenced = re.search(r"(?s)```(?:json)?(.*?)```", text)
    try:
        value = json.loads(fenced[1] if fenced else text)
    except (ValueError, RecursionError):
        return text
    return value if isinstance(value, dict | list) else text


def in_words(reply: Reply) -> str:
    """Any reply, as the user should see it."""
    if isinstance(reply, Verdict):
        return f"{'Yes' if reply.yes else 'No'}. {reply.reason}".strip()
    if isinstance(reply, dict):
        if isinstance(reply.get("text"), str):
            return reply["text"]
        return "\n".join(f"{key}: {_flat(value)}" for key, value in reply.items())
    return reply if isinstance(reply, str) else "\n".join(f"- {_flat(item)}" for item in reply)


def _flat(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
