"""What the user can say about a file that is ambiguous."""

import codecs
import json
from dataclasses import dataclass
from pathlib import Path

from local_analyst.paths import options_file
from local_analyst.tables.layout import FIRST_ROWS
from workshop import WorkshopError
from workshop.settings import read_settings

CHOICES = {
    "dates": ("day-first", "month-first"),
    "decimal": ("point", "comma"),
    "totals": ("keep", "skip"),
    "na": ("value", "missing"),
    "zones": ("drop", "utc"),
    "hidden": ("skip", "keep"),
    "century": ("1900s", "2000s", "past"),
    "merged": ("fill", "leave"),
}
LABELS = {
    "dates": "Dates",
    "century": "Two-digit years",
    "decimal": "Decimal mark",
    "totals": "Totals and footnotes",
    "merged": "Merged cells",
    "hidden": "Hidden cells",
    "na": "NA among text",
    "zones": "Time zones",
    "text": "Columns to leave as text",
    "header": "Header row",
    "sheet": "Sheet",
    "encoding": "Encoding",
}
"""Each option's control on the page."""


@dataclass(frozen=True)
class Options:
    dates: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    totals: str | None = None
    na: str | None = None
    zones: str | None = None
    header: str | None = None
    hidden: str | None = None
    century: str | None = None
    merged: str | None = None
    text: str | None = None

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *allowed):
                raise WorkshopError(
                    f"{how_to_set(name)} takes {' or '.join(allowed)}, not {value}."
                )
        if self.header and not (self.header.isdecimal() and 0 < int(self.header) <= FIRST_ROWS):
            raise WorkshopError(f"{how_to_set('header')} takes a row from 1 to {FIRST_ROWS}.")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise WorkshopError(f"There is no encoding {self.encoding}. Try cp1250.") from None


def chosen(**given: str | None) -> Options:
    """Each option from the command line, else from its setting."""
    settings = read_settings()
    return Options(**{n: given.get(n) or settings.get(f"ANALYST_{n.upper()}") for n in LABELS})


def saved_with(file: Path) -> Options:
    """What the user chose on the page for this upload, and otherwise the settings."""
    saved = options_file(file)
    return chosen(**json.loads(saved.read_bytes())) if saved.is_file() else chosen()


def how_to_set(name: str) -> str:
    return f"“{LABELS[name]}” (--{name})"
