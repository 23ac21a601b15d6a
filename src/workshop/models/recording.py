"""Recording a real model's replies, and playing them back. The file has one JSON reply a line."""

import hashlib
import json
import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, convert_to_openai_messages

from workshop.errors import WorkshopError, quoted
from workshop.models.providers import ModelConfig
from workshop.models.reply import Call, Reply
from workshop.models.request import BadRequest, Json, content_of, texts_from
from workshop.notices import notice
from workshop.paths import CAPSTONES, SOLUTIONS
from workshop.settings import RECORDED, REPLAY

FORMAT = 1
DEMO, DESK = "demo", "desk"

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


def shipped_files() -> dict[str, Path]:
    """The course's own recordings by name. Each stands with the checks of its module or capstone."""
    files = [*SOLUTIONS.glob("*/checks/*.jsonl"), *CAPSTONES.glob("*/solution/checks/*.jsonl")]
    return {path.stem: path for path in sorted(files)}


def shipped_model() -> str:
    """Which model the course's recordings are of."""
    return _model_name(_read(shipped_files()[DEMO])[0])


def _model_name(entry: Json) -> str:
    return str(entry["model"]).partition(":")[2]


@dataclass(frozen=True)
class Recording:
    """Replies to play back. Its methods take a request, and give the model's label and its reply."""

    entries: list[Json]
    source: str
    """What to call it in an error."""
    label: str = ""
    """Shown in place of the recorded model's name."""

    @classmethod
    def of_user(cls, path: Path) -> "Recording":
        return cls(_read(path), path.name, REPLAY)

    @classmethod
    def of_course(cls, *also: Path) -> "Recording":
        paths = [*shipped_files().values(), *also]
        return cls([entry for path in paths for entry in _read(path)], "The course")

    def exact(self, request: Json) -> tuple[str, Reply] | None:
        """The latest reply to just this request, word for word."""
        digest = _digest(request["messages"], request.get("tools") or [])
        return next((self._play(e) for e in self._like(request) if e.get("digest") == digest), None)

    def closest(self, request: Json) -> tuple[str, Reply]:
        """The reply to this request, even if a tool's description or result has changed since."""
        if found := self.exact(request) or self._form_from_call(request):
            return found
        misses, similar = os.environ.get(MISSES_VARIABLE), self._like(request)
        if misses:  # a file, since a lesson may catch the error, or it may arise in a specialist
            Path(misses).touch()
        if misses or not similar:
            asked = quoted((texts_from(request["messages"], "user") or [""])[-1], 80)
            raise BadRequest(
                f"{self.source} has no recording of {asked} with this prompt and these tools. "
                "Ask just what was recorded, or set WORKSHOP_MODEL=practice."
            )
        results = _new_results(request["messages"])
        entry = max(similar, key=lambda entry: entry["results"] == results)
        if results != entry["results"]:
            warning = "A tool's result differs from the recording, so this reply may not match it."
            notice(warning, for_callers=warning)
        return self._play(entry)

    def _like(self, request: Json, tools: list[str] | None = None) -> list[Json]:
        """The entries with this request's key, latest first."""
        tools = tools or [tool["function"]["name"] for tool in request.get("tools") or []]
        key = _request_key(request["messages"], tools)
        return [entry for entry in reversed(self.entries) if entry["request"] == key]

    def _form_from_call(self, request: Json) -> tuple[str, Reply] | None:
        """Some providers fill a schema through a tool call, so it was recorded as one."""
        if form := (request.get("response_format") or {}).get("json_schema"):
            for entry in self._like(request, [form["name"]]):
                if entry["calls"]:
                    return self._play(entry)[0], Reply(json.dumps(entry["calls"][0]["args"]))
        return None

    def _play(self, entry: Json) -> tuple[str, Reply]:
        reply = Reply(entry["text"], tuple(Call(**call) for call in entry["calls"]))
        return self.label or f"{_model_name(entry)}, {RECORDED}", reply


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
