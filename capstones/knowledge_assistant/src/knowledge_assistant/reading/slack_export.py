"""Slack's export: `users.json`, and a folder for each channel with a JSON file for each day."""

import html
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from knowledge_assistant.passages import Passage
from knowledge_assistant.reading.documents import require_small_when_unpacked

DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")

_HOUSEKEEPING = ("channel_", "group_", "tombstone")


def plain_text(text: str, names: Mapping[str, str]) -> str:
    """Slack writes `<@U01>`, `<#C01|general>`, `<https://…|label>` and `&amp;`."""

    def spelt_out(match: re.Match[str]) -> str:
        sign, target, label = match.groups()
        if sign:
            return sign.replace("!", "@") + (label or names.get(target, target)).lstrip("@")
        return f"{label} ({target})" if label else target

    return html.unescape(re.sub(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>", spelt_out, text))


def read_slack_day(path: Path) -> list[Passage]:
    users = path.parent.with_name("users.json")
    return _threads(path.read_bytes(), path, str(path), _names(users.read_bytes()))


def read_slack_zip(path: Path) -> list[Passage]:
    """The export as Slack hands it over."""
    with zipfile.ZipFile(path) as archive:
        require_small_when_unpacked(archive)
        members = list(map(PurePosixPath, archive.namelist()))
        names = _names(archive.read(next(str(m) for m in members if m.name == "users.json")))
        return [
            thread
            for day in members
            if DAY_FILE.fullmatch(day.name)
            for thread in _threads(archive.read(str(day)), day, str(path), names)
        ]


def is_slack_zip(path: Path) -> bool:
    if path.suffix.lower() != ".zip" or not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(Path(name).name == "users.json" for name in archive.namelist())


@lru_cache(maxsize=1)
def _names(users: bytes) -> dict[str, str]:
    return {user["id"]: user.get("real_name") or user["name"] for user in json.loads(users)}


def _threads(raw: bytes, day: PurePath, path: str, names: Mapping[str, str]) -> list[Passage]:
    """A passage for each thread, since a reply means little without its question."""
    threads = defaultdict(list)
    for message in json.loads(raw):
        if message.get("text") and not message.get("subtype", "").startswith(_HOUSEKEEPING):
            line = f"{_author(message, names)}: {plain_text(message['text'], names)}"
            threads[message.get("thread_ts") or message["ts"]].append(line)
    title = f"Slack #{day.parent.name} › {day.stem}"
    return [Passage("slack", path, title, "\n".join(lines)) for lines in threads.values()]


def _author(message: dict[str, Any], names: Mapping[str, str]) -> str:
    from_profile = message.get("user_profile", {}).get("real_name")
    return names.get(message.get("user", "")) or from_profile or message.get("username", "Someone")
