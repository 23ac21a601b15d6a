"""Splitting a request into steps."""

import re
from dataclasses import dataclass, replace

from workshop.models.practice.words import is_noun

NUMBER = r"-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?"

# Quoted text and earlier results are each held as one private-use character, so that no
# rule mistakes what is inside them for part of the request.
_FIRST_SLOT = 0xE000
SLOT = "[\ue000-\uf8ff]"

_QUOTED = re.compile(
    rf"\"([^\"]*)\"|“([^”]*)”|‘([^’]*)’|`([^`]*)`|(?<!\w)'(.*?)'(?!\w)|({SLOT})", re.S
)
_BREAK = re.compile(
    r"((?:(?:[.?!](?=\s|$)|[,;\n]|\b(?:and|then|after that|finally|also)\b)\s*)+)", re.I
)
_MANY = r"both(?: results)?|them|(?:all )?the results"
_ONE = r"(?<!\bis )it|that|the (?:result|answer)"
REFERENCE = re.compile(
    rf"\b(?:({_MANY})|{_ONE})\b(?=\s*(?:$|[-+*/^)]|(?:by|to|from|in|into|as|and|with|for|plus|"
    r"minus|times|divided|multiplied|over|squared|backwards|together|have)\b))",
    re.I,
)
_BARE_VALUE = re.compile(rf"(?:{NUMBER}|{SLOT}|{_ONE}|[^\W\d]+)(?: together)?", re.I)


class UnsupportedStep(Exception):
    """The step is outside the grammar, or no tool fits it."""


@dataclass(frozen=True)
class Step:
    text: str
    values: tuple[str, ...] = ()
    follows: bool = False
    """It came after "then", so it waits for the steps before it."""

    def value(self, slot: str) -> str:
        return self.values[ord(slot) - _FIRST_SLOT]

    def with_results(self, place: re.Match[str], results: list[str]) -> "Step":
        """The step with a reference such as "it" replaced by what it refers to."""
        slots = " and ".join(chr(_FIRST_SLOT + len(self.values) + i) for i in range(len(results)))
        text = self.text[: place.start()] + slots + self.text[place.end() :]
        return replace(self, text=text, values=(*self.values, *results))

    def __str__(self) -> str:
        return re.sub(SLOT, lambda slot: _quote(self.value(slot[0])), self.text)


def _quote(value: str) -> str:
    if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", value):
        return value
    return f"“{value}”" if '"' in value else f'"{value}"'


def whole(request: str) -> Step:
    """The request as one step."""
    values: list[str] = []

    def hold(quoted: re.Match[str]) -> str:
        values.append(quoted[quoted.lastindex or 0])
        return chr(_FIRST_SLOT + len(values) - 1)

    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", _QUOTED.sub(hold, request))
    return Step(text.strip(), tuple(values))


def split(request: str) -> list[Step]:
    everything = whole(request)
    pieces = ["", *_BREAK.split(everything.text)]
    steps: list[Step] = []
    for joint, piece in zip(pieces[::2], pieces[1::2], strict=True):
        piece = re.sub(r"^(?:(?:please|first|next|now|(?:can|could) you)\b\s*)+|\bplease$", "",
                       piece.strip(), flags=re.I).strip()  # fmt: skip
        if not piece:
            continue
        listed = re.fullmatch(r",?\s*(and)?\s*", joint, re.I)
        if steps and listed and _continues(steps[-1].text, piece):
            glue = joint if joint.startswith(",") else f" {joint}"
            steps[-1] = replace(steps[-1], text=steps[-1].text + glue + piece)
        else:
            follows = bool(re.search("then|after|finally", joint, re.I))
            steps.append(Step(piece, everything.values, follows))
    return steps


def _continues(before: str, piece: str) -> bool:
    """Whether a piece is one more value, as in "add 3 and 4" or "from width 3 and height 4"."""
    labelled = rf"([^\W\d]+) {NUMBER}$"
    labels = [re.search(rf" {labelled}", before), re.match(labelled, piece)]
    both_labelled = all(label and is_noun(label[1]) for label in labels)
    return both_labelled or bool(_BARE_VALUE.fullmatch(piece))
