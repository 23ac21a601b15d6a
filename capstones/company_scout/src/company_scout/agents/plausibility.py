"""Rules for figures that cannot be right. Each takes a company and gives its flags."""

from collections.abc import Callable
from datetime import date

from company_scout.company import Company, Flag, shown

Rule = Callable[[Company], list[Flag]]

REVENUE_PER_HEAD = (5_000, 2_000_000)
"""In dollars. Wide on purpose: a flag says "impossible", not "unusual"."""


def revenue_per_head(company: Company) -> list[Flag]:
    revenue, staff = company.figure("revenue"), company.figure("staff")
    least, most = REVENUE_PER_HEAD
    if not (revenue and staff and staff.value) or least <= revenue.value / staff.value <= most:
        return []
    reason = f"{shown('revenue', revenue.value)} of revenue with {staff.value:,} staff."
    # One of the two is wrong. Doubt the one with fewer votes, or both.
    weakest = min(revenue.support, staff.support)
    figures = {"revenue": revenue, "staff": staff}
    return [Flag(field, reason) for field, figure in figures.items() if figure.support == weakest]


def founding_year(company: Company) -> list[Flag]:
    if not (founded := company.figure("founded")):
        return []
    if not 1600 <= founded.value <= date.today().year:
        return [Flag("founded", f"It cannot have been founded in {founded.value}.")]
    first = min(company.history("staff"), default=founded.value)
    if first < founded.value - 1:
        return [Flag("founded", f"Founded in {founded.value}, yet it had staff in {first}.")]
    return []


def somebody_works_there(company: Company) -> list[Flag]:
    staff = company.figure("staff")
    return [Flag("staff", "It has no staff at all.")] if staff and staff.value == 0 else []


RULES: list[Rule] = [revenue_per_head, founding_year, somebody_works_there]
