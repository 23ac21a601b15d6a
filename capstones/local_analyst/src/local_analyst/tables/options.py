"""What the user can say about a file that is ambiguous."""

import codecs
from dataclasses import dataclass, fields

from workshop import WorkshopError
from workshop.settings import read_settings

CHOICES = {"dates": ("day-first", "month-first"), "decimal": ("point", "comma")}


@dataclass(frozen=True)
class Options:
    dates: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *allowed):
                raise WorkshopError(
                    f"{how_to_set(name)} takes {' or '.join(allowed)}, not {value}."
                )
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise WorkshopError(f"There is no encoding {self.encoding}. Try cp1250.") from None


def chosen(**given: str | None) -> Options:
    """Each option from the command line, else from its setting."""
    settings = read_settings()
    names = [field.name for field in fields(Options)]
    return Options(**{n: given.get(n) or settings.get(f"ANALYST_{n.upper()}") for n in names})


def how_to_set(name: str) -> str:
    return f"ANALYST_{name.upper()} (or --{name})"
