"""What the user can say about a file that is ambiguous."""

import codecs
import json
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from local_analyst.paths import options_file
from local_analyst.tables.layout import FIRST_ROWS
from workshop import WorkshopError
from workshop.settings import read_settings


def _option(label: str, about: str, *choices: str) -> Any:
    return field(default=None, metadata={"label": label, "help": about, "choices": choices})


@dataclass(frozen=True)
class Options:
    """Each is a control on the page, a flag of `profile`, and a setting such as ANALYST_DATES."""

    dates: str | None = _option("Dates", "For 01/02/2025.", "day-first", "month-first")
    century: str | None = _option("Two-digit years", "For 25/07/61.", "1900s", "2000s", "past")
    decimal: str | None = _option("Decimal mark", "For 1.234.", "point", "comma")
    totals: str | None = _option("Totals and footnotes", "Default: skip true sums.", "keep", "skip")
    merged: str | None = _option("Merged cells", "Default: fill all but amounts.", "fill", "leave")
    hidden: str | None = _option("Hidden cells", "Default: skip.", "skip", "keep")
    na: str | None = _option("NA among text", "Default: a value.", "value", "missing")
    zones: str | None = _option("Time zones", "Default: from the file.", "drop", "utc")
    text: str | None = _option("Columns to leave as text", "Such as zip,code.")
    header: str | None = _option("Header row", "Its number, or 0 for none.")
    sheet: str | None = _option("Sheet", "Default: the largest visible one.")
    encoding: str | None = _option("Encoding", "Such as cp1250.")

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if (choices := OPTIONS[name]["choices"]) and value not in (None, *choices):
                raise WorkshopError(
                    f"{how_to_set(name)} takes {' or '.join(choices)}, not {value}."
                )
        if self.header and not (self.header.isdecimal() and int(self.header) <= FIRST_ROWS):
            raise WorkshopError(f"{how_to_set('header')} takes a row from 1 to {FIRST_ROWS}, or 0.")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise WorkshopError(f"There is no encoding {self.encoding}. Try cp1250.") from None


OPTIONS = {option.name: option.metadata for option in fields(Options)}


def chosen(**given: str | None) -> Options:
    """Each option from the command line, else from its setting."""
    settings = read_settings()
    return Options(**{n: given.get(n) or settings.get(f"ANALYST_{n.upper()}") for n in OPTIONS})


def saved_with(file: Path) -> Options:
    """What the user chose on the page for this upload, and otherwise the settings."""
    saved = options_file(file)
    return chosen(**json.loads(saved.read_bytes())) if saved.is_file() else chosen()


def how_to_set(name: str) -> str:
    return f"“{OPTIONS[name]['label']}” (--{name})"
