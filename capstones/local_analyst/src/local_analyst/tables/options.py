"""What the user can say about a file that is ambiguous."""

import codecs
import json
from dataclasses import dataclass, fields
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
}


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
    names = [field.name for field in fields(Options)]
    return Options(**{n: given.get(n) or settings.get(f"ANALYST_{n.upper()}") for n in names})


def saved_with(file: Path) -> Options:
    """What the user chose on the page for this upload, and otherwise the settings."""
    saved = options_file(file)
    return chosen(**json.loads(saved.read_bytes())) if saved.is_file() else chosen()


def how_to_set(name: str) -> str:
    return f"ANALYST_{name.upper()} (or --{name})"
