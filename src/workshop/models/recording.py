"""Recording a real model's replies, and playing them back. The file has one JSON reply a line."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages

from workshop.errors import WorkshopError, quoted
from workshop.models.providers import ModelConfig
from workshop.models.reply import Call, Reply
from workshop.models.request import BadRequest, Json, content_of, texts_from
from workshop.models.transport import Responder
from workshop.notices import notice
from workshop.settings import RECORDED, REPLAY

FORMAT = 1
SHIPPED = Path(__file__).with_name("recordings")
"""The course's own recordings: one each for the demo, a core lesson and a capstone."""

MISSES_VARIABLE = "WORKSHOP_REPLAY_MISSES"
"""Asks for exact matches only, and names a file to create if a request has none."""

_CHANGING = re.compile(r"(?<=127\.0\.0\.1:)\d+|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b")


def _steady(texts: list[str]) -> list[str]:
    return [_CHANGING.sub("*", text) for text in texts]


def _request_key(messages: list[Json], tools: list[str]) -> Json:
    """What identifies a request in any run: no ids, no ports, and no tool results."""
    return {
        "system": _steady(texts_from(messages, "system", "developer")),
        "tools": sorted(tools),
        "user": _steady(texts_from(messages, "user")),
        "turn": len(texts_from(messages, "assistant")),
    }


def _new_results(messages: list[Json]) -> list[str]:
    latest = takewhile(lambda message: message["role"] == "tool", reversed(messages))
    return sorted(_steady([content_of(message) for message in latest]))


def _digest(messages: list[Json], tools: list[Any]) -> str:
    """Of all that the model was shown, tool descriptions and results included."""
    said = [
        [
            m["role"],
            content_of(m).strip(),
            [c["function"]["name"] for c in m.get("tool_calls") or []],
        ]
        for m in messages
    ]
    [text] = _steady([json.dumps([said, tools], sort_keys=True, default=str)])
    return hashlib.sha1(text.encode()).hexdigest()[:12]


def record(
    path: Path,
    model: ModelConfig,
    messages: list[BaseMessage],
    tools: list[str],
    reply: AIMessage,
    schemas: Sequence[Any] = (),
) -> None:
    from filelock import FileLock

    sent = convert_to_openai_messages(messages)
    entry = {
        "format": FORMAT,
        "model": str(model),
        "request": _request_key(sent, tools),
        "results": _new_results(sent),
        "digest": _digest(sent, list(schemas)),
        "text": str(reply.text),
        "calls": [{"name": call["name"], "args": call["args"]} for call in reply.tool_calls],
    }
    # Every process of a run adds to this one file.
    lock = Path(tempfile.gettempdir(), f"workshop-{hashlib.sha1(bytes(path)).hexdigest()}.lock")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(lock), path.open("a", encoding="utf-8") as file:
            # A line break first, in case a kill or an editor left the last line open.
            file.write("\n" + model.hide_key(json.dumps(entry)))
    except OSError as error:
        notice(f"This reply could not be recorded: {error}. Check WORKSHOP_RECORD.")


def replay_responder(path: Path) -> Responder:
    return _responder(_read(path), path.name, lambda _: REPLAY)


def shipped_responder() -> Responder:
    entries = [entry for path in sorted(SHIPPED.glob("*.jsonl")) for entry in _read(path)]
    return _responder(entries, "The course", _label)


def shipped_model() -> str:
    """Which model the course's recordings are of."""
    return _name(_read(SHIPPED / "demo.jsonl")[0])


def _name(entry: Json) -> str:
    return str(entry["model"]).partition(":")[2]


def _label(entry: Json) -> str:
    return f"{_name(entry)}, {RECORDED}"


def _responder(entries: list[Json], source: str, label: Callable[[Json], str]) -> Responder:
    def recorded_for(key: Json) -> list[Json]:
        return [entry for entry in reversed(entries) if entry["request"] == key]

    def respond(request: Json) -> tuple[str, Reply]:
        messages, tools = request["messages"], request.get("tools") or []
        key = _request_key(messages, [tool["function"]["name"] for tool in tools])
        found = recorded_for(key)
        if not found and (form := (request.get("response_format") or {}).get("json_schema")):
            # Some providers fill a schema through a tool call.
            as_call = recorded_for({**key, "tools": [form["name"]]})
            if as_call and as_call[0]["calls"]:
                return label(as_call[0]), Reply(json.dumps(as_call[0]["calls"][0]["args"]))
        digest, results = _digest(messages, tools), _new_results(messages)
        if misses := os.environ.get(MISSES_VARIABLE):
            found = [entry for entry in found if entry.get("digest") == digest]
        if not found:
            if misses:  # a lesson may catch the error, or it may arise in a specialist
                Path(misses).touch()
            asked = quoted((key["user"] or [""])[-1], 80)
            raise BadRequest(
                f"{source} has no recording of {asked} with this prompt and these tools. "
                "Ask just what was recorded, or set WORKSHOP_MODEL=practice."
            )
        # The closest match counts, and of equally close ones the latest.
        entry = max(found, key=lambda e: (e.get("digest") == digest, e["results"] == results))
        if results != entry["results"]:
            notice("A tool's result differs from the recording, so this reply may not match it.")
        return label(entry), Reply(entry["text"], tuple(Call(**call) for call in entry["calls"]))

    return respond


def _read(path: Path) -> list[Json]:
    try:
        raw = path.read_bytes()
        lines = re.split(r"\r\n?|\n", raw.decode(json.detect_encoding(raw)))
    except (OSError, UnicodeDecodeError) as error:
        reason = getattr(error, "strerror", "it is not text")
        raise WorkshopError(f"The recording {path} cannot be read: {reason}.") from None
    entries = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            if entry["format"] > FORMAT:
                raise WorkshopError(
                    f"{path.name} is from a newer version of the course. Update it."
                )
            needed = {part: entry[part] for part in ("request", "results", "text", "calls")}
            entries.append(entry | needed)
        except (ValueError, KeyError, TypeError):
            notice(f"Line {number} of {path.name} is damaged, and was skipped.")
    if not entries:
        raise WorkshopError(f"{path.name} has no replies in it. Record some with WORKSHOP_RECORD.")
    return entries
