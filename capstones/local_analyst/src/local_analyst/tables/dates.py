"""Dates as people write them. The order of day and month is never guessed."""

from datetime import date

import pandas as pd  # type: ignore[import-untyped]

from local_analyst.tables.options import Options, how_to_set

_YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?([ T].+)?"
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)((?: \d\d?:.+)?)$"
_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_MONTH_NAME = rf"\d\d?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
LIKE_A_DATE = f"{_YEAR_FIRST}|{_YEAR_LAST[1:-1]}|{_MONTH_NAME}"
_SHORT_YEAR = r"\d\d?[-/. ]\w+[-/. ]\d\d( .+)?"
_DOTTED = r"(\d\d?\.\d\d?\.\d\d|\d{4}\.\d\d?\.\d\d?)"
_DOTTED_DATE = r"(\d\d\.(0\d|1[012])|\d{4}\.\d\d)\.\d\d"
YEARS_AHEAD = 10
"""A two-digit year is the latest that is at most this far in the future."""
TIME_ZONE = r" ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)$"


class UnclearOrder(Exception):
    """Its message says why the day cannot be told from the month, or a date from a version."""


def written_dates(texts: pd.Series, options: Options) -> tuple[pd.Series, list[str]]:
    """Each text's date or NaT, and what was assumed. A time is kept as written, or moved to UTC."""
    texts, notes = texts.where(texts.str.fullmatch(LIKE_A_DATE)), []
    short = texts.str.fullmatch(_SHORT_YEAR)
    dotted = texts[texts.str.fullmatch(_DOTTED)]
    if not options.dates and len(odd := dotted[~dotted.str.fullmatch(_DOTTED_DATE)]):
        raise UnclearOrder(f"{odd.iloc[0]} could also be a version number")
    if options.zones != "utc":
        texts = texts.str.replace(rf"(:\d\d(?:\.\d+)?){TIME_ZONE}", r"\1", regex=True)
    year_last = texts.str.match(_YEAR_LAST)
    if year_last.any():
        parts = texts[year_last].str.extract(_YEAR_LAST)
        first, second, year, time = (parts[n] for n in range(4))
        order = _order_shown_by(
            texts[year_last], first.astype(int), second.astype(int), options.dates
        )
        notes.append(f"read as dates, {order}. See {how_to_set('dates')} and {how_to_set('text')}.")
        day, month = (first, second) if order == "day-first" else (second, first)
        year = year.where(year.str.len() == 4, "20" + year)
        texts = texts.mask(year_last, year + "-" + month + "-" + day + time)
    elif len(dotted):  # such as 2024.10.11, which may be a version
        notes.append(f"read as dates. See {how_to_set('text')}.")
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    # The slower parser would swap an impossible month with the day, so it gets only words.
    worded = texts[dates.isna() & texts.str.contains("[A-Za-z]{2}")]
    if len(worded):
        dates = dates.fillna(pd.to_datetime(worded, format="mixed", errors="coerce", utc=True))
    dates = dates.dt.tz_localize(None)
    if (short := short & dates.notna()).any():
        dates = dates.mask(short, _in_century(dates[short], options.century))
        years = f"{dates[short].min().year} to {dates[short].max().year}"
        notes.append(f"two-digit years were read as {years}. {how_to_set('century')} chooses.")
    return dates, notes


def _in_century(dates: pd.Series, century: str | None) -> pd.Series:
    now = date.today().year
    last = {"1900s": 1999, "2000s": 2099, "past": now}.get(century or "", now + YEARS_AHEAD)
    shifts = (last - dates.dt.year) // 100 * 100
    return pd.concat(same + pd.DateOffset(years=int(by)) for by, same in dates.groupby(shifts))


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
