"""Refusing a step that has words left over, because any of them could change what it asks for."""

import re

from workshop.models.practice.steps import UnsupportedStep
from workshop.models.practice.words import (
    FILLER,
    LINKS,
    NEVER_SKIPPED,
    OPENERS,
    VAGUE,
    concept,
    concepts,
    tokens,
)

_SYMBOL = re.compile(r"(?![,:=#'’]|(?<=[^\W\d])-(?=[^\W\d]))[^\w\s]|\d+")
_SYMBOL_NAMES = {"$": "dollar", "%": "percent"}


def require_all_read(leftover: str, description: str) -> None:
    """`leftover` is a step without its values. `description` is all that is said of the tool."""
    known = set(concepts(description))
    for symbol in _SYMBOL.findall(leftover):
        if concept(_SYMBOL_NAMES.get(symbol, "")) not in known:
            raise UnsupportedStep(f'I cannot read "{symbol}" here')
    words = tokens(re.sub(r"\bnumber of\b", "", leftover, flags=re.I))
    opening = True  # "When" can open a question. Later on, it would start a condition.
    for word, following in zip(words, [*words[1:], ""], strict=False):
        opening &= word in OPENERS | FILLER
        # "The word X" only introduces X, but "the words in X" says what to work on.
        introduces = concept(word) in VAGUE and following not in ("in", "of")
        read = opening or introduces or word in FILLER | LINKS or concept(word) in known
        if not read or word in NEVER_SKIPPED:
            raise UnsupportedStep(f'I cannot read "{word}" here')
