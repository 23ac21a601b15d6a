"""Recording a real model's replies, and playing them back. The file has one JSON reply a line."""

import hashlib
import json
import re
import tempfile
from itertools import takewhile
from pathlib import Path

from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages

from workshop.errors import WorkshopError, quoted
from workshop.models.providers import ModelConfig
from workshop.models.reply import Call, Reply
from workshop.models.request import BadRequest, Json, content_of, texts_from
from workshop.models.transport import Responder
from workshop.notices import notice

FORMAT = 1
REPLAY = "replay"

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


def record(
    path: Path, model: ModelConfig, messages: list[BaseMessage], tools: list[str], reply: AIMessage
) -> None:
    from filelock import FileLock

    sent = convert_to_openai_messages(messages)
    entry = {
        "format": FORMAT,
        "model": str(model),
        "request": _request_key(sent, tools),
        "results": _new_results(sent),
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
    entries = _read(path)

    def respond(request: Json) -> tuple[str, Reply]:
        messages = request["messages"]
        tools = [tool["function"]["name"] for tool in request.get("tools") or []]
        key = _request_key(messages, tools)
        entry = entries.get(json.dumps(key, sort_keys=True))
        if not entry and (form := (request.get("response_format") or {}).get("json_schema")):
            # Some providers fill a schema through a tool call.
            as_call = entries.get(json.dumps({**key, "tools": [form["name"]]}, sort_keys=True))
            if as_call and as_call["calls"]:
                return REPLAY, Reply(json.dumps(as_call["calls"][0]["args"]))
        if not entry:
            asked = quoted((key["user"] or [""])[-1], 80)
            raise BadRequest(
                f"{path.name} has no recording of {asked} with this prompt and these tools. "
                "Ask just what was recorded, or set WORKSHOP_MODEL=practice."
            )
        if _new_results(messages) != entry["results"]:
            notice("A tool's result differs from the recording, so this reply may not match it.")
        return REPLAY, Reply(entry["text"], tuple(Call(**call) for call in entry["calls"]))

    return respond


def _read(path: Path) -> dict[str, Json]:
    """Entries by request. Of two recordings of one request, the later counts."""
    try:
        raw = path.read_bytes()
        lines = re.split(r"\r\n?|\n", raw.decode(json.detect_encoding(raw)))
    except (OSError, UnicodeDecodeError) as error:
        reason = getattr(error, "strerror", "it is not text")
        raise WorkshopError(f"The recording {path} cannot be read: {reason}.") from None
    entries = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            if entry["format"] > FORMAT:
                raise WorkshopError(
                    f"{path.name} is from a newer version of the course. Update it."
                )
            reply = {part: entry[part] for part in ("results", "text", "calls")}
            entries[json.dumps(entry["request"], sort_keys=True)] = reply
        except (ValueError, KeyError, TypeError):
            notice(f"Line {number} of {path.name} is damaged, and was skipped.")
    if not entries:
        raise WorkshopError(f"{path.name} has no replies in it. Record some with WORKSHOP_RECORD.")
    return entries
