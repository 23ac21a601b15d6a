"""A company's facts, and the vote among sources that decides which figures are believed."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product

from company_scout.facts import FIGURES, Fact, Usage, host_of

TOLERANCE = 0.1
"""Sources round. Two sizes within a tenth of each other agree."""


@dataclass(frozen=True)
class Flag:
    """A figure that cannot be right."""

    field: str
    reason: str


@dataclass(frozen=True)
class Figure:
    """The best supported value, with the facts for it and against it."""

    value: int
    agreeing: list[Fact]
    conflicting: list[Fact]

    @property
    def support(self) -> int:
        """Independent votes: each needs a source of its own, and a website of its own."""
        cited: dict[str, set[str]] = defaultdict(set)
        for fact in self.agreeing:
            cited[fact.source].add(host_of(fact.url) if "://" in fact.url else fact.source)
        # Each source picks one of the sites that it cites, so that most picks differ.
        return max(len(set(picks)) for picks in product(*cited.values()))


@dataclass(frozen=True)
class Claim:
    """A service or an industry that the company names, and the client work that shows it."""

    fact: Fact
    clients: list[str]

    @property
    def grade(self) -> str:
        return ("claimed only", "backed", "proven")[min(len(self.clients), 2)]


@dataclass
class Company:
    name: str
    website: str = ""
    facts: list[Fact] = field(default_factory=list)
    """In order of trust, which settles a tie."""
    stage: str = "found"
    flags: list[Flag] = field(default_factory=list)
    cleared_flags: list[Flag] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    extraction: list[str] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)

    def said(self, field: str) -> list[Fact]:
        return [fact for fact in self.facts if fact.field == field]

    def named(self, field: str) -> list[Fact]:
        """Each leader, client, service, industry or partner once."""
        first: dict[str, Fact] = {}
        for fact in self.said(field):
            first.setdefault(str(fact.value).casefold(), fact)
        return list(first.values())

    def figure(self, field: str) -> Figure | None:
        """None if no source gives it. A value is chosen, and never averaged or estimated."""
        current = self.said(field) if field == "founded" else _current(self.said(field))
        return _vote(current) if current else None

    def believed(self, field: str) -> int | None:
        """A figure that may be used: known, and not flagged."""
        figure = self.figure(field)
        return figure.value if figure and not self.doubts(field) else None

    def doubts(self, field: str) -> list[str]:
        return [flag.reason for flag in self.flags if flag.field == field]

    def history(self, field: str) -> dict[int, int]:
        """Staff or revenue by year, oldest first."""
        facts = self.said(field)
        years = sorted({fact.year for fact in facts if fact.year})
        return {year: _vote([fact for fact in facts if fact.year == year]).value for year in years}

    def claims(self, field: str) -> list[Claim]:
        work: dict[str, list[str]] = defaultdict(list)
        for fact in self.said("client"):
            # "Aldermere Bank" is a name, and no proof of work in banking.
            work[str(fact.value)].append(fact.quote.replace(str(fact.value), ""))
        return [
            Claim(
                fact,
                [
                    client
                    for client, stories in work.items()
                    if any(mentions(story, str(fact.value)) for story in stories)
                ],
            )
            for fact in self.named(field)
        ]

    def summary(self) -> dict[str, int | list[str] | None]:
        """The believed values alone, for comparing with an earlier day or with the truth."""
        lists = ("leader", "service", "industry", "client", "partner")
        return {
            **{name: self.believed(name) for name in FIGURES},
            **{name: sorted(str(fact.value) for fact in self.named(name)) for name in lists},
        }


def mentions(text: str, subject: str) -> bool:
    """Whether the text has each word of the subject, in any form: "migrated" for "migration"."""
    return bool(_stems(subject)) and _stems(subject) <= _stems(text)


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"\w+", text.casefold())) - {"and", "of", "the", "services"}
    return {re.sub(r"(?<=\w{4})(ings?|ions?|ers?|ed|es|s|e)$", "", word)[:7] for word in words}


def _vote(facts: list[Fact]) -> Figure:
    options = [
        Figure(
            int(fact.value),
            [other for other in facts if _agree(fact, other)],
            [other for other in facts if not _agree(fact, other)],
        )
        for fact in facts
    ]
    return max(options, key=lambda option: option.support)


def _current(facts: list[Fact]) -> list[Fact]:
    """Each source's newest figure. One that is two years behind the rest is outdated, so left out."""
    newest: dict[str, int] = defaultdict(int)
    for fact in facts:
        newest[fact.source] = max(newest[fact.source], _year(fact))
    cutoff = max(newest.values(), default=0) - 1
    return [fact for fact in facts if _year(fact) == newest[fact.source] >= cutoff]


def _year(fact: Fact) -> int:
    return fact.year or int(fact.date[:4])


def _agree(one: Fact, other: Fact) -> bool:
    allowed = 0 if one.field == "founded" else TOLERANCE * max(int(one.value), int(other.value))
    return abs(int(one.value) - int(other.value)) <= allowed


def shown(field: str, value: object) -> str:
    """A value as a person would write it."""
    if isinstance(value, list):
        return ", ".join(value) or "unknown"
    if not isinstance(value, int | float):
        return "unknown" if value is None else str(value)
    if field == "revenue":
        for size, word in ((10**9, "billion"), (10**6, "million")):
            if value >= size:
                return f"${round(value / size, 2):g} {word}"
        return f"${value:,.0f}"
    return {"founded": f"{value:.0f}", "growth": f"{value:g}% a year"}.get(field, f"{value:,.0f}")
