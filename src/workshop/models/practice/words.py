"""The practice model's whole vocabulary: general English, and no tool's name."""

import re

SYNONYMS = {
    "add": "plus sum total addition",
    "subtract": "minus difference subtraction",
    "multiply": "times product multiplication",
    "divide": "quotient division",
    "power": "exponent raise",
    "remainder": "modulo mod",
    "math": "arithmetic mathematics calculate calculator compute evaluate expression",
    "reverse": "backwards flip mirror",
    "count": "many counter",
    "convert": "turn conversion",
    "uppercase": "capitals shout",
    "save": "store remember keep record jot",
    "list": "show display read",
    "search": "find look lookup",
    "delete": "remove erase clear",
    "send": "post",
    "today": "now current",
}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLER = _words(
    "a all an and any are as at be by can could did do does each every for from has have i in "
    "into is it its me my of on one or our please s so that the their there this to two us was "
    "we will with would you your"
)
OPENERS = _words(
    "what how who when where which why whats get give tell show find check look fetch make use "
    "ask work compute calculate"
)
"""Words that can start any request, and so do not say which action is meant."""

LINKS = _words("in of for about with on to saying says")

NEVER_SKIPPED = _words("not no don never without unless if except or one two")
"""Negations, conditions and amounts, which a description may also contain."""


def _stem(word: str) -> str:
    if word == "times":  # not the plural of "time"
        return word
    word = re.sub(r"(?<=\w\w)ie[sd]$", "y", word)
    return re.sub(r"(?<=\w{3})(ing|ed|es|e|(?<!s)s)$", "", word)


_MEANING = {_stem(word): key for key, rest in SYNONYMS.items() for word in (key, *rest.split())}


def concept(word: str) -> str:
    """The form that a word shares with its inflections and synonyms."""
    stem = _stem(word.lower())
    return _MEANING.get(stem, stem)


def tokens(text: str) -> list[str]:
    """The words of a sentence, or of a name in snake_case or camelCase."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def concepts(text: str) -> list[str]:
    text = re.sub(r"\bnumber of\b", "count", text, flags=re.I)
    return [concept(word) for word in tokens(text) if word not in FILLER]


VAGUE = frozenset(
    concepts(
        "word text string sentence phrase number value result answer tool return given following"
    )
)
"""Too common to choose a tool by themselves."""

CHANGES = frozenset(concepts("save delete send update set create book cancel"))
"""Actions whose order matters."""


def is_noun(word: str) -> bool:
    """As near as this vocabulary can tell: it is no small word and no known action."""
    return word.lower() not in FILLER | OPENERS and concept(word) not in {*SYNONYMS, *CHANGES}
