"""Whom a passage is about. A consultancy's pages are full of its clients' figures and people."""

import re
from urllib.parse import urlsplit

from company_scout.extraction.figures import FIGURE_WORD
from company_scout.extraction.names import FIRM, PERSON, TITLE

STORY_PATH = re.compile(r"/(case[\w-]*|(our-)?work|clients?|customers?|[\w-]*stories)/.", re.I)
KIND_OF_FIRM = re.compile(
    r"\b(clients?|customers?|companies|businesses|firms|organi[sz]ations|enterprises)"
    r" (of|with|that|whose|ha(s|ve))\b",
    re.I,
)
OPENING_NAME = re.compile(
    rf"(?!(?:The|It|There|Today|Now)\b)({FIRM})(?:,| is| was| ha[sd]| employs) "
)
SIGNATURE = re.compile(rf"\W*{PERSON}, {TITLE}, (?!{TITLE}){FIRM}\.?")


def is_one_story(url: str) -> bool:
    """Whether the page tells of one client, as /case-studies/globex does."""
    return bool(STORY_PATH.search(urlsplit(url).path))


def without_own_name(sentence: str, company: str) -> str:
    """Leaves "Ann Lee, CEO of Acme" as "Ann Lee, CEO", since a title with a firm is an outsider's."""

    def dropped(found: re.Match[str]) -> str:
        return found[1] if _is_named(found[2], company) else found[0]

    return re.sub(rf"({TITLE})(?:,| of| at) ({FIRM})", dropped, sentence)


def is_about_others(sentence: str, company: str) -> bool:
    if KIND_OF_FIRM.search(sentence) or SIGNATURE.fullmatch(sentence):
        return True
    opening = OPENING_NAME.match(sentence)
    return bool(
        opening
        and not re.search(rf"\b(?:[Ww]e|[Oo]ur)\b|{TITLE}", sentence)
        and not FIGURE_WORD.search(opening[1])
        and not _is_named(opening[1], company)
    )


def _is_named(name: str, company: str) -> bool:
    """By its first word, since the catalogue may know "Acme Data" only as acmedata.com."""
    first, whole = (re.sub(r"\W", "", text.casefold()) for text in (name.split()[0], company))
    return whole.startswith(first)
