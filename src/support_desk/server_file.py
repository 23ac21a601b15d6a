"""Reading an `mcpServers` file."""

import json
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from support_desk.middleware import reason
from support_desk.settings import SetupError

_VARIABLE = re.compile(r"\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}")
_BARE_VARIABLE = re.compile(r"\$[A-Z_][A-Z0-9_]*")
_MANGLED_PATH = re.compile(r"[A-Za-z]:\S*[\b\f\n\r\t]")  # what JSON makes of C:\temp


class ServerEntry(BaseModel):
    # A field that we would ignore may be another program's way to switch a server or a tool off.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    type: Literal["", "stdio", "http", "streamable-http", "sse"] = ""
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    url: str = ""
    headers: dict[str, str] = {}
    disabled: bool = False


class _ServerFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    mcpServers: dict[str, ServerEntry]


def read_server_file(path: Path) -> dict[str, ServerEntry]:
    """The servers that are switched on. `${NAME}` stands for that environment variable."""
    try:
        written = json.loads(path.read_bytes(), object_pairs_hook=_without_duplicates)
        listed = _ServerFile.model_validate(written).mcpServers
    except ValidationError as error:
        raise SetupError(f"{path} has a field that the desk cannot use. {reason(error)}") from None
    except (OSError, ValueError) as error:
        raise SetupError(f"{path} cannot be read as JSON: {reason(error)}") from None
    return {
        name: ServerEntry(**_expanded(entry.model_dump(), path))
        for name, entry in listed.items()
        if not entry.disabled
    }


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f'"{key}" appears twice in one object')
    return dict(pairs)


def _expanded(value: Any, path: Path) -> Any:
    def variable(found: re.Match[str]) -> str:
        if (text := os.environ.get(found[1], found[2])) is None:
            raise SetupError(f"{path} needs the environment variable {found[1]}.")
        return text

    if isinstance(value, dict):
        return {key: _expanded(item, path) for key, item in value.items()}
    if isinstance(value, list):
        return [_expanded(item, path) for item in value]
    if not isinstance(value, str):
        return value
    if _MANGLED_PATH.match(value):
        raise SetupError(f"{path} has the path {value!r}. In JSON, double each backslash.")
    if _BARE_VARIABLE.fullmatch(value):  # as Gemini CLI writes one
        value = f"${{{value[1:]}}}"
    return _VARIABLE.sub(variable, value)
