"""A reply may be a yes or no, JSON or text. One reader serves for agents and for models."""

import json
import re
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Verdict:
    yes: bool
    reason: str = ""


Reply = Verdict | dict[str, Any] | list[Any] | str


def write_reply(reply: Reply) -> str:
    if isinstance(reply, Verdict):
        return ("yes" if reply.yes else "no") + (f": {reply.reason}" if reply.reason else "")
    return reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)


def read_reply(text: str) -> Reply:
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
