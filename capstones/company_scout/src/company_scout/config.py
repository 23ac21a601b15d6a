"""team.toml: which agents and sources there are, and what they may spend."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from company_scout.facts import Usage
from company_scout.toml_files import Table, read_toml

MAX_TOOLS = 10
"""A model chooses badly among many tools, and a person reviews them badly too."""


class Member(Table):
    """A module that is run here, or the address of a server that runs elsewhere."""

    module: str | None = None
    url: str | None = None
    settings: dict[str, Any] = {}

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if bool(self.module) == bool(self.url):
            raise ValueError("give either module or url")
        return self


class Budget(Table):
    calls: int = Field(default=2000, ge=0)
    tokens: int = Field(default=1_000_000, ge=0)
    dollars: float = Field(default=2, ge=0)

    def reached_by(self, spent: Usage) -> bool:
        return (
            spent.calls >= self.calls
            or spent.tokens >= self.tokens
            or (spent.dollars > 0 and spent.dollars >= self.dollars)
        )


class Prices(Table):
    input: float = Field(default=0, ge=0)
    output: float = Field(default=0, ge=0)


class Refresh(Table):
    stale_after_days: float = Field(default=30, ge=0, le=36_500)
    every_minutes: float = Field(default=60, gt=0, le=525_600)


class Config(Table):
    agents: dict[str, Member] = Field(max_length=MAX_TOOLS)
    sources: dict[str, Member]
    lookup_seconds: float = Field(default=90, gt=0)
    budget: Budget = Budget()
    model_prices: Prices = Prices()
    refresh: Refresh = Refresh()

    @model_validator(mode="after")
    def _usable_names(self) -> Self:
        for name in self.agents:
            if name == "coordinator" or not (name.isascii() and name.isidentifier()):
                raise ValueError(f"an agent cannot be named {name!r}; use letters and _")
        return self


def read_config(folder: Path) -> Config:
    return read_toml(folder / "team.toml", Config)
