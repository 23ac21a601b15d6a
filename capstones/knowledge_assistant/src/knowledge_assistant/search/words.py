"""The words of a question that say what it is about. English only."""

import re

from py_rust_stemmers import SnowballStemmer

_FILLER = """a about after all also am an and any are as at be been before big but by can could did do
does for from get got had has have how i if in into is it its know long many may me mean might much
must my need no not now of often on or our out please s say should so soon t tell than that the their
them then there they this to up us use want was we were what when where which who whom whose why will
with would you your"""
_SKIPPED = frozenset(_FILLER.split())
_stemmer = SnowballStemmer("english")


def keywords(text: str) -> list[str]:
    """Each meaningful word once. No quote or operator survives, so they are safe in any query."""
    words = re.findall(r"\w+(?:\.\d+)*", text.lower())
    return list(dict.fromkeys(word for word in words if word not in _SKIPPED))


def stems(text: str) -> set[str]:
    """The keywords without their endings, so that "replaced" meets "replace"."""
    return set(_stemmer.stem_words(keywords(text)))
