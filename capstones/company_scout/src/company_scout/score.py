"""Scoring a company against acquirer.toml. It is arithmetic, so each point has a reason."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from company_scout.company import Company, mentions, shown
from company_scout.toml_files import Table, read_toml

WORTH = {"proven": 1, "backed": 0.6, "claimed only": 0.2}


class Range(Table):
    min: float | None = None
    max: float | None = None
    points: float = Field(gt=0)

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give min, max or both")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("min is above max")
        return self


class Wanted(Table):
    wanted: list[str] = Field(min_length=1)
    points: float = Field(gt=0)


class Acquirer(Table):
    name: str = Field(min_length=1)
    sender: str = Field(min_length=1)
    pitch: str = ""
    revenue: Range | None = None
    staff: Range | None = None
    founded: Range | None = None
    growth: Range | None = None
    services: Wanted | None = None
    industries: Wanted | None = None


@dataclass(frozen=True)
class Line:
    criterion: str
    points: float
    out_of: float
    reason: str


@dataclass(frozen=True)
class Score:
    points: float
    out_of: float
    lines: list[Line]


def read_acquirer(folder: Path) -> Acquirer:
    if not (file := folder / "acquirer.toml").exists():  # deleting it asks for the default
        shutil.copyfile(Path(__file__).with_name("defaults") / file.name, file)
    return read_toml(file, Acquirer)


def unmatched_terms(companies: list[Company], acquirer: Acquirer) -> list[str]:
    """The wanted services and industries that no company names, and so earn nobody a point."""
    return [
        term
        for field, table in (("service", acquirer.services), ("industry", acquirer.industries))
        for term in (table.wanted if table else [])
        if not any(mentions(str(f.value), term) for one in companies for f in one.said(field))
    ]


def score(company: Company, acquirer: Acquirer) -> Score:
    lines = [
        _in_range(company, field, wanted)
        for field in ("revenue", "staff", "founded", "growth")
        if (wanted := getattr(acquirer, field))
    ]
    possible = sum(line.out_of for line in lines)
    for field, table in (("service", acquirer.services), ("industry", acquirer.industries)):
        if table:
            share = table.points / len(table.wanted)
            lines += [_offered(company, field, subject, share) for subject in table.wanted]
            possible += table.points
    return Score(min(round(sum(line.points for line in lines), 1), possible), possible, lines)


def growth(company: Company) -> float | None:
    """Compound yearly growth of staff, in percent."""
    years = company.history("staff")
    if len(years) < 2 or company.doubts("staff") or not years[min(years)]:
        return None
    first, last = min(years), max(years)
    return round(100 * ((years[last] / years[first]) ** (1 / (last - first)) - 1), 1)


def _in_range(company: Company, field: str, wanted: Range) -> Line:
    value = growth(company) if field == "growth" else company.believed(field)
    if doubts := company.doubts(field):
        points, reason = 0.0, f"flagged, so not counted: {doubts[0]}"
    elif value is None:
        points, reason = 0, "unknown"
    elif wanted.min is not None and value < wanted.min:
        points, reason = 0, f"{shown(field, value)} is below {shown(field, wanted.min)}"
    elif wanted.max is not None and value > wanted.max:
        points, reason = 0, f"{shown(field, value)} is above {shown(field, wanted.max)}"
    else:
        points, reason = wanted.points, f"{shown(field, value)} is in the wanted range"
    return Line(field.capitalize(), points, wanted.points, reason)


def _offered(company: Company, field: str, subject: str, share: float) -> Line:
    claims = [claim for claim in company.claims(field) if mentions(str(claim.fact.value), subject)]
    if not claims:
        return Line(subject, 0, round(share, 1), "not named" if company.said(field) else "unknown")
    best = max(claims, key=lambda claim: len(claim.clients))
    proof = f"by work for {', '.join(best.clients)}" if best.clients else "with no client work"
    points = round(share * WORTH[best.grade], 1)
    return Line(subject, points, round(share, 1), f"{best.grade}, {proof}")
