"""Reading a file that the user edits, with errors that name the place."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from workshop.errors import WorkshopError

VERSION = 1


class Table(BaseModel):
    """A mistyped key is an error, not a setting that is silently ignored."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False)


T = TypeVar("T", bound=Table)


def read_toml(path: Path, shape: type[T]) -> T:
    try:
        text = path.read_text(encoding="utf-8-sig")
        values = tomllib.loads(text)
    except UnicodeDecodeError:
        raise WorkshopError(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise WorkshopError(
            f"{path.name} is not valid TOML: {error}.{_pasted(text, error)}"
        ) from None
    if (version := values.pop("version", VERSION)) not in (VERSION, str(VERSION)):
        raise WorkshopError(
            f"{path.name} has version {version!r}, and this scout reads version {VERSION}."
        )
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        raise WorkshopError(f"{path.name}: {explain(error)}.") from None


def _pasted(text: str, error: tomllib.TOMLDecodeError) -> str:
    """A curly quote or a no-break space looks right to the eye, so it is named."""
    if place := re.search(r"line (\d+), column (\d+)", str(error)):
        letter = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :][:1]
        if not letter.isascii() and not letter.isalpha():
            return f" Type a plain one for the {unicodedata.name(letter, 'sign').lower()} there."
    return ""


def explain(error: ValidationError) -> str:
    faults = [
        (".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, "))
        for fault in error.errors()[:3]
    ]
    return "; ".join(f"{place}: {what}" if place else what for place, what in faults)
