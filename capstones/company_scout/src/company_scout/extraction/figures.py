"""Finding the founding year, revenue and staff in an English sentence."""

import re
from collections.abc import Iterator
from decimal import Decimal

YEAR = r"(?<![\d$.,])(?:1[89]|2\d)\d\d(?![\d]|[.,]\d)"
COUNT = r"(?<![\d.,$–-])(?<!\d to )(?<!\d [–-] )(\d{1,3}(?:[,. ]\d{3})+|\d{1,7})(?![.,]?\d|\s?(?:%|[–-]\s?\d|to \d))"  # noqa: E501
PEOPLE = r"(?:employees|people|staff|consultants|engineers|specialists|colleagues|professionals)"
SIZES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
ROUGHLY = r"(?:(?:about|over|around|approximately|more than|nearly|some) |~)?"
FIGURE_WORD = re.compile(
    rf"\b(?:{PEOPLE}|headcount|team size|founded|established|revenues?|turnover|sales)\b", re.I
)

FOUNDED = re.compile(
    r"\b(?:founded|established|est\.|incorporated|in business since|opened (?:its|our) doors"
    r"|we (?:started|began)(?= in ))"
    rf"(?:(?!office|partner|practice|since)[^.;\d]){{0,40}}(?:\d\d?\D{{1,12}})?({YEAR})",
    re.I,
)
STAFF = [
    re.compile(rf"\b(?:team|staff|headcount|workforce) of {ROUGHLY}{COUNT}", re.I),
    re.compile(rf"{COUNT}\+?[ -](?:full-time |permanent )?(?:{PEOPLE}|person\b|strong\b)", re.I),
    re.compile(
        rf"^(?:number of )?(?:{PEOPLE}|headcount|team size)(?: in \d{{4}}| \(\d{{4}}\))?: "
        rf"{ROUGHLY}{COUNT}",
        re.I,
    ),
]
NOT_OUR_STAFF = re.compile(
    r"\b(trained|taught|hir(ed|ing)|serve[sd]?|reach(e[sd])?|used by|help(s|ed)?"
    r"|support(s|ed)?) |\bby $",
    re.I,
)
ABOUT_REVENUE = re.compile(r"\b(revenues?|turnover|sales|billings)\b", re.I)
NOT_REVENUE = re.compile(
    r"\b(raised|funding|valuation|saved?|profit|target|aims?|expects?|quarter(ly)?|Q[1-4]|month(ly)?)\b"
    r"|\bby (US)?[$€£]",
    re.I,
)
MONEY = re.compile(
    r"(?P<sign>US\$|USD|[A-Z]{0,2}\$|€|£|EUR|GBP) ?(?P<amount>\d{1,3}(?:,\d{3}){1,4}|\d{1,12}(?:\.\d+)?)"
    rf"(?![.,]?\d)(?: ?(?P<size>(?i:{'|'.join(SIZES)}))\b)?(?P<range> ?(?:[–-]|to) ?\$?\d)?"
    r"(?P<other_dollar> \(?(?:CAD|AUD|NZD|SGD|HKD)\b\)?)?"
)


def figures_in(sentence: str) -> Iterator[tuple[str, int | str, int | None]]:
    """Field, value and the year that it is about. A range such as 11-50 gives no figure."""
    founded = FOUNDED.search(sentence)
    if founded:
        yield "founded", int(founded[1]), None
    rest = _blank(sentence, founded.span(1)) if founded else sentence
    if staff := _staff_in(sentence):
        rest = _blank(rest, staff.span(1))
        at_first = founded and re.fullmatch(r" with \D*", sentence[founded.end() : staff.start(1)])
        yield "staff", int(re.sub(r"\D", "", staff[1])), _year_in(sentence if at_first else rest)
    if not ABOUT_REVENUE.search(sentence):
        return
    amounts, years = list(MONEY.finditer(sentence)), re.findall(YEAR, rest)
    if len(amounts) > 1 and len(amounts) != len(years) or NOT_REVENUE.search(sentence):
        return  # it is unclear which amount is revenue, or for which year
    for n, money in enumerate(amounts):
        if money["range"]:
            return
        if not in_us_dollars(money):
            yield "note", f"A revenue of {money[0]} is not in US dollars, and was not used.", None
        else:
            yield "revenue", dollars(money), int(years[n]) if len(years) == len(amounts) else None


def _staff_in(sentence: str) -> re.Match[str] | None:
    for pattern in STAFF:
        if counts := list(pattern.finditer(sentence)):
            before = sentence[max(0, counts[0].start() - 20) : counts[0].start()]
            # Of "12 engineers and 30 consultants", neither is the whole staff.
            return None if counts[1:] or NOT_OUR_STAFF.search(before) else counts[0]
    return None


def in_us_dollars(money: re.Match[str]) -> bool:
    return money["sign"] in ("$", "US$", "USD") and not money["other_dollar"]


def dollars(money: re.Match[str]) -> int:
    size = SIZES.get((money["size"] or "").lower(), 0)
    return min(int(Decimal(money["amount"].replace(",", "")) * 10**size), 10**15 - 1)


def _year_in(text: str) -> int | None:
    years = re.findall(rf"\b(?:in|of) ({YEAR})|\(({YEAR})\)", text, re.I)
    return int("".join(years[0])) if len(years) == 1 else None


def _blank(text: str, span: tuple[int, int]) -> str:
    return text[: span[0]] + " " * (span[1] - span[0]) + text[span[1] :]
