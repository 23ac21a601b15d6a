"""The checks and hints of the company scout's lesson."""

from collections.abc import Callable
from typing import Any

from pydantic import ValidationError

from company_scout.company import Company, Flag
from company_scout.facts import Fact
from workshop.exercises import Wrong, checks, require, require_equal, require_type

PAGE = "Founded in 2011. We are a team of 1,200 people, with 45 in Oslo."


@checks(
    nudge="There are two tests, and both must pass: the quote in the page, the value in the quote.",
    approach="Lower-case both texts before using `in`. Take the commas out of the quote, get its "
    'numbers with re.findall(r"\\d+", ...), and look for str(value) in that list.',
)
def is_quoted(attempt: Callable[..., Any]) -> None:
    for value, quote, expected, why in [
        (2011, "Founded in 2011.", True, "The page has this quote, and the quote has the number."),
        (80, "We are 80 people", False, "The model made this quote up: it is not on the page."),
        (45, "Founded in 2011", False, "45 is on the page, but not in the quote."),
        (201, "Founded in 2011", False, "Compare whole numbers: 201 is only a part of 2011."),
        (45, "WITH 45 in oslo", True, "Capitals should not matter, in the quote or the page."),
        (1200, "a team of 1,200", True, "1,200 is one number. Take its comma out first."),
        (200, "a team of 1,200", False, "1,200 is one number, and it is not 200."),
        (45, "1,200 people, with 45", True, "Any of the quote's numbers will do."),
        (45, "", False, "An empty quote proves nothing."),
    ]:
        got = attempt(value, quote, PAGE)
        require_type(got, bool, "True or False")
        require_equal(
            got, expected, f"{why} For {value} and {quote!r}:", kind="Judges a quote wrongly"
        )


def _with_revenue(history: dict[int, int]) -> Company:
    where = {"url": "http://a.example/", "date": "2026-01-01", "source": "a"}
    facts = [Fact(field="revenue", value=v, year=year, **where) for year, v in history.items()]
    return Company("A", facts=facts)


@checks(
    nudge="For each year in the history, is the year before it there too?",
    approach="Loop over history.items(). If year - 1 is in history and the revenue is above twice "
    'history[year - 1], add Flag("revenue", f"... {year}") to a list. Return the list.',
)
def revenue_leaps(attempt: Callable[..., Any]) -> None:
    for history, years, why in [
        ({2023: 100, 2024: 110, 2025: 300}, [2025], "One year more than doubles."),
        ({2023: 100, 2024: 150, 2025: 220}, [], "Steady growth is no leap."),
        ({2024: 100, 2025: 200}, [], "Exactly twice is not more than twice."),
        ({2024: 300, 2025: 100}, [], "A fall is no leap."),
        ({2020: 100, 2025: 300}, [], "These years are five apart. Compare only with year - 1."),
        ({2022: 10, 2023: 30, 2024: 31, 2025: 99}, [2023, 2025], "Flag each leap."),
        ({}, [], "Some companies have no history."),
    ]:
        try:
            flags = attempt(_with_revenue(history))
        except KeyError as error:
            raise Wrong(
                f"{history} has no year {error}. Test for it with `in` first.",
                kind="Assumes that the year before is there",
            ) from None
        require_type(flags, list, "a list of flags")
        require(
            all(isinstance(flag, Flag) for flag in flags),
            "Each item should be a Flag.",
            kind="Returns the wrong type",
        )
        require_equal(
            len(flags),
            len(years),
            f"{why} The number of flags for {history}:",
            kind="Flags the wrong years",
        )
        for year in years:
            require(
                any(str(year) in flag.reason for flag in flags),
                f"A reason should name {year}.",
                kind="Does not name the year",
            )
        for flag in flags:
            require_equal(
                flag.field,
                "revenue",
                "The field says which figure to hold back.",
                kind="Flags the wrong field",
            )


@checks(
    nudge="Two figures, each of which may be None. What unit is the turnover in?",
    approach="Start with an empty list. For each figure that `is not None`, append a Fact with "
    'year=filing["financial_year"], url=filing["link"] and date=filing["filed"]. Multiply the '
    "turnover by 1000.",
)
def filing_facts(attempt: Callable[..., Any]) -> None:
    link, filed = "http://register.example/9", "2024-06-01"
    for turnover, employees, expected, why in [
        (7200, 41, [("revenue", 7_200_000), ("staff", 41)], "The register counts in thousands."),
        (None, 12, [("staff", 12)], "Unknown stays unknown: None gives no fact."),
        (300, None, [("revenue", 300_000)], "Unknown stays unknown: None gives no fact."),
        (0, 0, [("revenue", 0), ("staff", 0)], "0 is a figure. Test with `is not None`."),
    ]:
        figures = {"turnover_thousands": turnover, "employees": employees}
        try:
            facts = attempt({"link": link, "filed": filed, "financial_year": 2023, **figures})
        except (TypeError, ValidationError) as error:
            if None in figures.values() and "None" in str(error):
                raise Wrong(
                    f"{why} Test each figure before you use it. Tried {figures}.",
                    kind="Does not handle a missing figure",
                ) from None
            raise
        require_type(facts, list, "a list of facts")
        require(
            all(isinstance(fact, Fact) for fact in facts),
            "Each item should be a Fact.",
            kind="Returns the wrong type",
        )
        require_equal(
            sorted((f.field, f.value) for f in facts),
            expected,
            f"{why} For {figures}:",
            kind="Gives the wrong figures",
        )
        for fact in facts:
            require_equal(
                fact.year,
                2023,
                "A figure is about the financial year.",
                kind="Gives the wrong year",
            )
            require_equal(
                (fact.url, fact.date),
                (link, filed),
                "Keep the filing's link and date.",
                kind="Loses the source",
            )
