"""Filling in the variables of a server's entry, in each form that the hosts write them."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_VARIABLE = re.compile(r"\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}")
_BARE_VARIABLE = re.compile(r"\$([A-Za-z_]\w*)")


@dataclass(frozen=True)
class Variables:
    get: Callable[[str], str | None]
    folder: Path
    """What `${workspaceFolder}` means."""

    def required(self, name: str, default: str | None = None) -> str:
        if (value := self.get(name) or default) is None:
            raise ValueError(f"needs the variable {name}. Set it in .env")
        return value

    def expanded(self, value: Any) -> Any:
        """The value with each `${…}` filled in, and without its nulls."""
        if isinstance(value, dict):
            return {key: self.expanded(item) for key, item in value.items() if item is not None}
        if isinstance(value, list):
            return [self.expanded(item) for item in value]
        if isinstance(value, str):
            return _VARIABLE.sub(lambda found: self._value(found[1], found[2]), value)
        return value

    def with_braces(self, value: Any, fields: tuple[str, ...] | None = None) -> Any:
        """Gemini CLI's `$NAME` as `${NAME}`. Inside a text such as a password, an unset name stays."""
        if isinstance(value, dict):
            return {
                key: self.with_braces(item) if not fields or key in fields else item
                for key, item in value.items()
            }
        if isinstance(value, list):
            return [self.with_braces(item) for item in value]

        def braced(found: re.Match[str]) -> str:
            return f"${{{found[1]}}}" if found[0] == value or self.get(found[1]) else found[0]

        return _BARE_VARIABLE.sub(braced, value) if isinstance(value, str) else value

    def _value(self, name: str, default: str | None) -> str:
        if name.startswith("input:"):
            raise ValueError(
                f"asks its editor for ${{{name}}}. Use ${{env:NAME}}, and set NAME in .env"
            )
        predefined = {
            "workspaceFolder": self.folder,
            "workspaceFolderBasename": self.folder.name,
            "userHome": Path.home(),
            "pathSeparator": os.sep,
            "/": os.sep,
        }
        return str(predefined.get(name) or self.required(name, default))
