"""Dates as people write them. The order of day and month is never guessed."""

import pandas as pd  # type: ignore[import-untyped]

_YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?([ T].+)?"
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)((?: \d\d?:.+)?)$"
_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_MONTH_NAME = rf"\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
LIKE_A_DATE = f"{_YEAR_FIRST}|{_YEAR_LAST[1:-1]}|{_MONTH_NAME}"
TIME_ZONE = r" ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)$"


class UnclearOrder(Exception):
    """Its message says why the day cannot be told from the month."""


def written_dates(texts: pd.Series, order: str | None, to_utc: bool = False) -> pd.Series:
    """Each text's date, or NaT. Without `to_utc`, a time is kept as written, with no zone."""
    texts = texts.where(texts.str.fullmatch(LIKE_A_DATE))
    if not to_utc:
        texts = texts.str.replace(rf"(:\d\d(?:\.\d+)?){TIME_ZONE}", r"\1", regex=True)
    year_last = texts.str.match(_YEAR_LAST)
    if year_last.any():
        parts = texts[year_last].str.extract(_YEAR_LAST)
        first, second, year, time = (parts[n] for n in range(4))
        order = _order_shown_by(texts[year_last], first.astype(int), second.astype(int), order)
        day, month = (first, second) if order == "day-first" else (second, first)
        century = (year < "69").map({True: "20", False: "19"})  # as strptime's %y
        year = year.where(year.str.len() == 4, century + year)
        texts = texts.mask(year_last, year + "-" + month + "-" + day + time)
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    # The slower parser would swap an impossible month with the day, so it gets only words.
    worded = texts[dates.isna() & texts.str.contains("[A-Za-z]{2}")]
    if len(worded):
        dates = dates.fillna(pd.to_datetime(worded, format="mixed", errors="coerce", utc=True))
    return dates.dt.tz_localize(None)


def _order_shown_by(texts: pd.Series, first: pd.Series, second: pd.Series, told: str | None) -> str:
    day_first, month_first = texts[first > 12], texts[second > 12]
    if len(day_first) and len(month_first):
        if told:
            return told
        raise UnclearOrder(
            f"{day_first.iloc[0]} has the day first, and {month_first.iloc[0]} has the month first"
        )
    if len(day_first) or len(month_first):
        return "day-first" if len(day_first) else "month-first"
    if told or (first == second).all():
        return told or "day-first"
    raise UnclearOrder(f"{texts[first != second].iloc[0]} could have the day or the month first")
