"""Reading a provider's export, as a spreadsheet may have saved it."""

import csv
import re
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from pathlib import Path

from bs4 import UnicodeDammit
from dateutil import parser  # type: ignore[import-untyped]

from company_scout.facts import Fact, host_of
from workshop.app import find_separator, split_rows
from workshop.errors import WorkshopError

MAX_BYTES = 20_000_000
COLUMNS = {
    "website": ("website", "domain", "url", "companywebsite", "companydomain"),
    "date": ("date", "asof", "month", "year", "period"),
    "headcount": ("headcount", "employees", "employeecount", "staff"),
}
NO_VALUE = ("", "-", "–", "—", "na", "n/a", "#n/a", "null", "none", "nan", "unknown")
DAY_AND_MONTH = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d{2,4}\b")


def read_export(path: Path) -> dict[str, list[Fact]]:
    """For each website's host, one fact a year: the latest count in it."""
    if path.stat().st_size > MAX_BYTES:
        raise WorkshopError(f"{path.name} is over {MAX_BYTES:,} bytes. Export fewer companies.")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup
    try:
        rows = _rows(text or "")
        day_first = _day_comes_first([when for _, _, when, _ in rows])
        counts = sorted(_read_row(*row, day_first) for row in rows)
    except (ValueError, csv.Error) as error:
        raise WorkshopError(f"{path.name}: {error}.") from None
    latest = {(host, day.year): (day, line, count) for host, day, line, count in counts}
    facts: dict[str, list[Fact]] = {}
    for (host, year), (day, line, count) in latest.items():
        place = f"{path.name}, line {line}"
        fact = Fact(field="staff", value=count, year=year, url=place, date=day.isoformat())
        facts.setdefault(host, []).append(fact)
    return facts


def _rows(text: str) -> list[tuple[int, str, str, str]]:
    """The line number, website, date and headcount of each row that has a count."""
    reader = split_rows(text, find_separator(text[:100_000]))
    header: list[str] = next(filter(_positions, islice(reader, 20)), [])  # under any title
    if not (positions := _positions(header)):
        raise ValueError(f"no header row names the columns {', '.join(COLUMNS)}")
    rows = []
    for row in reader:
        if any(cell.strip() for cell in row[len(header) :]):
            raise ValueError(f"line {reader.line_num} has more cells than the header")
        site, when, count = (row[n].strip() if n < len(row) else "" for n in positions)
        if "." in site and count.lower() not in NO_VALUE:  # else a total, or a note
            rows.append((reader.line_num, site, when, count))
    if not rows:
        raise ValueError("no row has both a website and a headcount")
    return rows


def _positions(header: list[str]) -> list[int] | None:
    names = [re.sub(r"[^a-z]", "", cell.lower()) for cell in header]
    found = [[names.index(name) for name in known if name in names] for known in COLUMNS.values()]
    return [positions[0] for positions in found] if all(found) else None


def _day_comes_first(dates: list[str]) -> bool:
    pairs = [(int(m[1]), int(m[2]), when) for when in dates if (m := DAY_AND_MONTH.match(when))]
    day_first, month_first = any(a > 12 for a, _, _ in pairs), any(b > 12 for _, b, _ in pairs)
    unclear = [when for a, b, when in pairs if a != b]
    if unclear and day_first == month_first:
        raise ValueError(f"{unclear[0]} could be day first or month first; write 2025-12-31")
    return day_first


def _read_row(
    line: int, site: str, when: str, count: str, day_first: bool
) -> tuple[str, date, int, int]:
    if re.fullmatch(r"\d(\.\d+)?[Ee]\+?0?\d", count) and Decimal(count) % 1 == 0:
        count = str(int(Decimal(count)))
    # Nobody employs 1.234 people, so three digits after any separator are thousands.
    number = re.fullmatch(r"(\d{1,3}(?:[,.'’\s]\d{3})+|\d{1,9})(?:[.,]00?)?", count)
    if not number:
        raise ValueError(f"line {line} has the headcount {count!r}, which is not a whole number")
    try:
        order = day_first and bool(DAY_AND_MONTH.match(when))
        day = parser.parse(when, dayfirst=order, default=datetime(1, 12, 31)).date()
    except (ValueError, OverflowError):
        day = date.min
    if day.year < 1900:
        raise ValueError(f"line {line} has the date {when!r}; write it like 2025-12-31")
    return host_of(site), day, line, int(re.sub(r"\D", "", number[1]))
