"""Slack's export: a folder for each conversation, with a JSON file for each day.

A full export also has direct messages and private channels. Everyone who uses the assistant shares
one index, so only the public channels, which `channels.json` lists, are read.
"""

import html
import json
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any

from knowledge_assistant.passages import Passage
from knowledge_assistant.visible.office import require_small_when_unpacked
from workshop import WorkshopError

DAY_FILE = re.compile(r"\d{4}-\d\d-\d\d\.json")

ExportPath = Any
"""A `pathlib.Path`, or a `zipfile.Path` inside a zipped export."""

_USER_FILES = ("org_users.json", "users.json")
_HOUSEKEEPING = ("channel_", "group_", "tombstone")


def plain_text(text: str, names: Mapping[str, str]) -> str:
    """Slack writes `<@U01>`, `<#C01|general>`, `<https://…|label>` and `&amp;`."""

    def spelt_out(match: re.Match[str]) -> str:
        sign, target, label = match.groups()
        if sign:
            return sign.replace("!", "@") + (label or names.get(target, target)).lstrip("@")
        return f"{label} ({target})" if label else target

    return html.unescape(re.sub(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>", spelt_out, text))


def is_export(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in (*_USER_FILES, "channels.json"))


def is_public(channel: ExportPath) -> bool:
    """Whether the export lists this folder as a public channel. In any doubt, it is private."""
    try:
        return channel.name in _public_channels((channel.parent / "channels.json").read_bytes())
    except (OSError, KeyError, ValueError, TypeError):
        return False


def is_private_conversation(folder: Path) -> bool:
    """Whether this is the folder of a direct message or a private channel, attachments and all."""
    has_days = (DAY_FILE.fullmatch(file.name) for file in folder.glob("*.json"))
    return is_export(folder.parent) and any(has_days) and not is_public(folder)


def read_slack_day(path: Path) -> list[Passage]:
    return _threads(path, str(path)) if is_public(path.parent) else []


def read_slack_zip(path: Path) -> list[Passage]:
    """The export as Slack hands it over."""
    with zipfile.ZipFile(path) as archive:
        require_small_when_unpacked(archive)
        if not any(Path(name).name == "channels.json" for name in archive.namelist()):
            raise WorkshopError("it has no channels.json to say which channels are public")
        return [thread for day in _public_days(archive) for thread in _threads(day, str(path))]


def public_titles(path: Path) -> set[str]:
    """The titles that passages from this day's file or zipped export may have."""
    if not is_slack_zip(path):
        return {_title(path)} if is_public(path.parent) else set()
    with zipfile.ZipFile(path) as archive:
        return set(map(_title, _public_days(archive)))


def is_slack_zip(path: Path) -> bool:
    if path.suffix.lower() != ".zip" or not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return any(Path(name).name in _USER_FILES for name in archive.namelist())


def _public_days(archive: zipfile.ZipFile) -> list[ExportPath]:
    files = (zipfile.Path(archive, name) for name in archive.namelist() if "/" in name)
    return [file for file in files if DAY_FILE.fullmatch(file.name) and is_public(file.parent)]


@lru_cache(maxsize=1)
def _public_channels(listing: bytes) -> set[str]:
    return {channel["name"] for channel in json.loads(listing) if not channel.get("is_private")}


@lru_cache(maxsize=2)
def _names(users: bytes) -> dict[str, str]:
    return {user["id"]: user.get("real_name") or user["name"] for user in json.loads(users)}


def _title(day: ExportPath) -> str:
    return f"Slack #{day.parent.name} › {day.stem}"


def _threads(day: ExportPath, path: str) -> list[Passage]:
    """A passage for each thread, since a reply means little without its question."""
    names: dict[str, str] = {}
    for users in (day.parent.parent / name for name in _USER_FILES):
        names |= _names(users.read_bytes()) if users.exists() else {}
    threads = defaultdict(list)
    for message in json.loads(day.read_bytes()):
        if message.get("text") and not message.get("subtype", "").startswith(_HOUSEKEEPING):
            threads[message.get("thread_ts") or message["ts"]].append(message)
    passages = []
    for start, messages in threads.items():
        if messages[0].get("ts") != start:
            messages = _first_message(day.parent, start) + messages
        lines = [f"{_author(m, names)}: {plain_text(m.get('text', ''), names)}" for m in messages]
        passages.append(Passage("slack", path, _title(day), "\n".join(lines)))
    return passages


def _first_message(channel: ExportPath, timestamp: str) -> list[dict[str, Any]]:
    """Of a thread that began on an earlier day. The files' time zone is unknown, so try three."""
    began = datetime.fromtimestamp(float(timestamp), UTC)
    days = (channel / f"{began + timedelta(days=n):%Y-%m-%d}.json" for n in (-1, 0, 1))
    messages = (m for day in days if day.exists() for m in json.loads(day.read_bytes()))
    return [message for message in messages if message.get("ts") == timestamp][:1]


def _author(message: dict[str, Any], names: Mapping[str, str]) -> str:
    from_profile = message.get("user_profile", {}).get("real_name")
    return names.get(message.get("user", "")) or from_profile or message.get("username", "Someone")
