"""Designers stack a name over its title, and a number over or under its label. Read each as one."""

import re
from collections.abc import Iterator

from company_scout.extraction.figures import FIGURE_WORD
from company_scout.extraction.names import HONORIFIC, PERSON, TITLE, leaders_in


def unstacked(lines: list[str]) -> Iterator[str]:
    place = 0
    while place < len(lines):
        end = place + 1
        while end < len(lines) and {*map(_kind, lines[end - 1 : end + 1])} == {"number", "label"}:
            end += 1
        line, below = lines[place], lines[end] if end < len(lines) else ""
        if end > place + 1:
            yield from _paired(lines[place:end])
        elif re.fullmatch(f"{HONORIFIC}?{PERSON}", _words(line)) and _is_title(_words(below)):
            yield f"{_words(line)}, {_words(below)}"
            end += 1
        else:
            yield line
        place = end


def _paired(run: list[str]) -> list[str]:
    """Pair alternating numbers and labels. The run's first and last lines show which comes first."""
    first, last = run[0], run[-1]
    if "number" in (_kind(first), _kind(last)):
        start = 0
    elif _names_a_figure(first) != _names_a_figure(last):
        start = int(_names_a_figure(last))
    elif first.startswith("#") and not last.startswith("#"):
        start = 1
    else:
        return run
    pairs = [run[n : n + 2] for n in range(start, len(run) - 1, 2)]
    joined = [": ".join(map(_words, sorted(pair, key=_kind))) for pair in pairs]
    return [*run[:start], *joined, *run[start + 2 * len(pairs) :]]


def _kind(line: str) -> str:
    if re.fullmatch(r"[$€£]?\d[\d.,]* ?[\w+%]{0,8}", _words(line)):
        return "number"
    return "label" if re.fullmatch(r"\w[\w ()-]{2,29}:?", _words(line)) else "other"


def _names_a_figure(label: str) -> bool:
    return bool(FIGURE_WORD.search(label))


def _is_title(words: str) -> bool:
    """Under a name, "CTO, Globex Corp" is that person's title, and "CEO: Bo Wu" is not."""
    return bool(re.match(TITLE, words)) and ("," in words or not leaders_in(words))


def _words(line: str) -> str:
    return line.lstrip("#- ").rstrip(":")
