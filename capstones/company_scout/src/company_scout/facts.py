"""What a source hands to the research agent. This is the whole contract between them."""

from datetime import date
from typing import Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, model_validator

FigureField = Literal["founded", "revenue", "staff"]
NameField = Literal["leader", "service", "industry", "client", "partner"]
FIGURES: tuple[str, ...] = get_args(FigureField)


def today() -> str:
    return date.today().isoformat()


def host_of(website: str) -> str:
    """What identifies a company: `https://www.Acme.com/about` and `acme.com` are one."""
    website = website.strip()
    host = urlsplit(website if "//" in website else f"//{website}").hostname
    return (host or "").removeprefix("www.")


class Fact(BaseModel):
    """One thing that one source says. It cannot be made without an address and a date."""

    field: FigureField | NameField | Literal["note"]
    value: int | str = Field(description="A whole number for a figure; revenue is in US dollars.")
    url: str = Field(min_length=1)
    date: str = Field(pattern=r"^\d{4}-\d\d-\d\d$", description="Published, or else read.")
    year: int | None = Field(default=None, description="The year that a figure is about.")
    quote: str = ""
    source: str = Field(default="", description="Filled in by the research agent.")

    @model_validator(mode="after")
    def _value_suits_field(self) -> Self:
        if self.field in FIGURES:
            if not (isinstance(self.value, int) and 0 <= self.value < 10**15):
                raise ValueError(f"{self.field} must be a whole number, not {self.value!r}")
        elif not (isinstance(self.value, str) and self.value.strip()):
            raise ValueError(f"{self.field} must be text, not {self.value!r}")
        return self


class Page(BaseModel):
    """Text that facts are still to be read from. `#` starts a heading, `-` an item, `>` a quote."""

    url: str
    date: str
    text: str


class Usage(BaseModel):
    calls: int = 0
    tokens: int = 0
    dollars: float = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            tokens=self.tokens + other.tokens,
            dollars=round(self.dollars + other.dollars, 8),
        )

    def __sub__(self, other: "Usage") -> "Usage":
        return self + Usage(calls=-other.calls, tokens=-other.tokens, dollars=-other.dollars)

    def __str__(self) -> str:
        return f"{self.calls:,} calls, {self.tokens:,} tokens, ${self.dollars:.4f}"


class Findings(BaseModel):
    """The result of a source's `core_facts` or `history` tool."""

    facts: list[Fact] = []
    pages: list[Page] = []
    missed: dict[str, str] = Field(default={}, description="Addresses that failed, and why.")
    usage: Usage = Usage(calls=1)


class Candidate(BaseModel):
    name: str = Field(min_length=1, max_length=100)
    website: str


class Candidates(BaseModel):
    """The result of a source's `candidates` tool."""

    companies: list[Candidate] = []
    missed: dict[str, str] = {}
