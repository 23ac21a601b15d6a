"""The invented companies as they really are, and how each source departs from that."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

LATEST = 2025


@dataclass(frozen=True)
class Invented:
    name: str
    founded: int | None
    revenue: int | None
    staff: int | None
    """None where no source publishes it, so that "unknown" is the right answer."""
    growth: float
    leaders: list[list[str]]
    services: list[str]
    industries: list[str]
    work: list[list[str]]
    """Each client, its industry, and the service that it was given."""
    partners: list[str]
    layout: str
    site: dict[str, Any] = field(default_factory=dict)
    """What its website says instead. None leaves a figure out."""
    engine: dict[str, Any] = field(default_factory=dict)
    """The same for the answer engine."""
    quirks: list[str] = field(default_factory=list)
    planted: list[str] = field(default_factory=list)
    """The fields for which a source gives an impossible figure."""

    @property
    def host(self) -> str:
        return f"{self.name.split()[0].lower()}.example"

    def past(self, figure: str) -> dict[int, int]:
        now, first = getattr(self, figure), max(LATEST - 3, self.founded or 0)
        digits = -4 if figure == "revenue" else 0
        return {
            year: int(round(now / (1 + self.growth) ** (LATEST - year), digits))
            for year in (range(first, LATEST + 1) if now else [])
        }

    def values(self) -> dict[str, Any]:
        return {
            "founded": self.founded,
            "revenue": self.revenue,
            "staff": self.staff,
            "leader": sorted(name for name, _ in self.leaders),
            "service": sorted(self.services),
            "industry": sorted(self.industries),
            "client": sorted(client for client, *_ in self.work),
        }


def load(copies: int = 1) -> list[Invented]:
    """The companies. More copies, under numbered names, make a larger web for benchmarks."""
    lines = Path(__file__).with_name("companies.jsonl").read_text(encoding="utf-8").splitlines()
    companies = [Invented(**json.loads(line)) for line in lines]
    return companies + [
        replace(one, name=one.name.replace(" ", f"{n} ", 1))
        for n in range(2, copies + 1)
        for one in companies
    ]
