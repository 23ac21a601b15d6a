"""What a file hides. None of it is indexed, and a file that hides anything is not handed out."""

from collections.abc import Callable
from pathlib import Path

from knowledge_assistant.visible import html, office, pdf

_FORMATS: dict[str, Callable[[bytes], bool]] = {
    **dict.fromkeys([".html", ".htm"], html.hides_something),
    **dict.fromkeys(office.SUFFIXES, office.hides_something),
    ".pdf": pdf.hides_something,
}


def can_hide(path: Path) -> bool:
    return path.suffix.lower() in _FORMATS


def hides_something(path: Path) -> bool:
    return can_hide(path) and _FORMATS[path.suffix.lower()](path.read_bytes())
