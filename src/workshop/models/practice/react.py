"""Text ReAct: the same decisions, read from and written as plain lines."""

import json
import re

from workshop.models.practice.tool_choice import Tool
from workshop.models.reply import Call, Reply
from workshop.models.request import Json, Result, content_of, parse_arguments

OBSERVATION = "Observation:"

_TOOL_LINE = re.compile(r"^[-* \t]*([\w-]+)\((.*?)\)(?: -> [^:\n]+)?: *(.*)$", re.M)
_ACTION = re.compile(r"Action: *(.+?)\s*\nAction Input: *(.+)")
_TYPES = {"int": "integer", "float": "number", "bool": "boolean"}


def tools_in(prompt: str) -> list[Tool]:
    """Tools from lines such as `- name(a: float, b: float): What it does.`"""
    return [
        Tool(name, about, _schema(fields)) for name, fields, about in _TOOL_LINE.findall(prompt)
    ]


def _schema(signature: str) -> Json:
    fields = re.findall(r"(\w+)(?: *: *'?(\w+)[^,=]*)?( *=[^,]*)?", signature)
    return {
        "properties": {name: {"type": _TYPES.get(kind, "string")} for name, kind, _ in fields},
        "required": [name for name, _, default in fields if not default],
    }


def observations(messages: list[Json]) -> list[Result]:
    texts = [content_of(message) for message in messages]
    return [
        Result(Call(action[1], parse_arguments(action[2])), seen.removeprefix(OBSERVATION).strip())
        for said, seen in zip(texts, texts[1:], strict=False)
        if (action := _ACTION.search(said)) and seen.startswith(OBSERVATION)
    ]


def as_text(reply: Reply) -> Reply:
    if not reply.calls:
        return Reply(f"Thought: I have nothing more to look up.\nFinal Answer: {reply.text}")
    call = reply.calls[0]
    args = json.dumps(call.args, ensure_ascii=False)
    return Reply(f"Thought: Next I need {call.name}.\nAction: {call.name}\nAction Input: {args}")
