"""Finding leaders, clients, services and industries in an English sentence."""

import re
from collections.abc import Iterator

_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x250))))  # of the Latin alphabets
WORD = rf"[{_CAPITALS}][\w'’&-]{{0,30}}"
HONORIFIC = r"(?:(?:Dr|Prof|Mrs?|Ms)\.? )"
TITLE = (
    r"(?i:(?<!vice[ -])(?<!to the )(?:chief \w+ officer|chief executive|C[EFOT]O"
    r"|managing (?:director|partner)|(?:co-)?founder|president|chair(?:man|woman)?))\b"
)
_PART = rf"(?!{TITLE}|{HONORIFIC}|(?:Our|The|Vice|Meet)\b){WORD}"
PERSON = rf"\b{_PART}(?: (?:van|von|de|der|da|al|[A-Z]\.))?(?: {_PART}){{1,2}}"
FIRM = rf"{WORD}(?: (?:& |of )?{WORD}){{0,4}}"

LEADERS = [
    re.compile(
        rf"({PERSON})(?:,|:| [–—|-]| \(| is| as)? ?(?:our |the |its )?{TITLE}(?!,? (?:of|at) )"
    ),
    re.compile(rf"{TITLE}(?:,|:| is)? ({PERSON})"),
    re.compile(rf"\b[Ff]ounded (?:in \d{{4}} )?by ({PERSON})"),
    re.compile(rf"\b[Ff]ounded (?:in \d{{4}} )?by {PERSON} and ({PERSON})"),
]
CLIENT_STORIES = [
    re.compile(rf"(?:^|\. )For ({FIRM}),"),
    re.compile(rf"\b[Ww]e (?:helped|worked with|partnered with|supported|advised) ({FIRM})"),
    re.compile(rf"(?:^|\. )({FIRM})(?:, [^.]{{1,80}},)? (?:asked|hired|chose|engaged|came to) us"),
    re.compile(rf"^(?:Client|Customer): ({FIRM})"),
    re.compile(rf"^How (?!We\b|Our\b|AI\b)({FIRM}) (?:cut|built|grew|[a-z]+ed) "),
]
LISTS = {
    "service": r"^(?:services|capabilities|expertise):|\b(?:we (?:offer|provide|speciali[sz]e in)"
    r"|our services (?:include|are))",
    "industry": r"^(?:industries|sectors)(?: served)?:|\b(?:(?:industries|sectors) "
    r"(?:we serve )?(?:include|are)|we (?:serve|work with) (?:clients|companies|firms) in)",
    "client": r"^(?:clients|customers):|\b(?:(?:clients|customers) include|trusted by)",
}
NOT_A_NAME = re.compile(
    r"^(unknown|n/?a|none|not|no|many|undisclosed|we|our|your?|view|see|read|learn more|get|contact us)\b"
    r"|^(more|others)$|[?!]$",
    re.I,
)
JOB_ADVERT = re.compile(r"\b(salar(y|ies)|holidays?|vacation|pension|perks|parental leave)\b", re.I)
HEADLINE = re.compile(r"\b(How|Why|At|For|With|To|In|From|An?)\b ")


def leaders_in(sentence: str) -> list[str]:
    # "CEO Ann Lee, CTO Bo Wu" fits both patterns, and both give the same people.
    return [name for pattern in LEADERS for name in pattern.findall(sentence)]


def client_in(paragraph: str) -> str | None:
    """The client whose story the paragraph tells."""
    found = next(filter(None, (pattern.search(paragraph) for pattern in CLIENT_STORIES)), None)
    return found[1] if found else None


def lists_in(sentence: str) -> Iterator[tuple[str, str]]:
    if JOB_ADVERT.search(sentence):
        return
    for field, opening in LISTS.items():
        if found := re.search(rf"(?:{opening}) (.+)", sentence, re.I):
            for item in re.split(r"[,;] (?:and )?| and | [·|] ", found[1]):
                if name := short_name(item, field):
                    yield field, name


def short_name(item: str, field: str) -> str | None:
    """An item of a list without its description, or None if it is a sentence and not a name."""
    name = re.split(r": | [–—-] | \(", item)[0].strip(" .")
    if not name or len(name.split()) > 5 or len(name) > 60 or NOT_A_NAME.search(name):
        return None
    if field == "client":
        return name if re.fullmatch(FIRM, name) and not HEADLINE.search(name) else None
    return name[0].upper() + name[1:]
