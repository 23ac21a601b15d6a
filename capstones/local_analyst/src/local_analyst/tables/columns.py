"""Deciding what one column holds, from its cells. Whatever is assumed gets a note."""

import re

import pandas as pd  # type: ignore[import-untyped]

from local_analyst.tables.cells import Cells
from local_analyst.tables.dates import LIKE_A_DATE, UnclearOrder, written_dates
from local_analyst.tables.layout import MISSING
from local_analyst.tables.numbers import normalized, written_numbers
from local_analyst.tables.options import Options, how_to_set

MIN_SHARE = 0.7
"""The share of a column's values that must be numbers, or dates, for it to have that type."""


def typed(cells: Cells, name: str, options: Options) -> tuple[pd.Series, list[str]]:
    """The column's values, and notes on how they were read."""
    if f",{name}," in re.sub(r"\s*,\s*", ",", f",{options.text or ''},"):
        return tidied(cells.texts[name]).replace("", None), []
    stored = cells.numbers.get(name)
    column = cells.texts[name] if stored is None else cells.texts[name].where(stored.isna(), "")
    # Each different text is read once, however often it occurs.
    codes, different = column.factorize()
    texts = tidied(pd.Series(different))
    texts = texts[~texts.isin(MISSING)]

    def for_each_row(values: pd.Series) -> pd.Series:
        return values.reindex(range(len(different))).take(codes).set_axis(column.index)

    kind, notes = "numbers", list[str]()
    some = texts.iloc[:: len(texts) // 1000 + 1]
    parsed = pd.Series(index=texts.index, dtype=float)
    if some.str.fullmatch(LIKE_A_DATE).any():
        try:
            kind, (parsed, notes) = "dates", written_dates(texts, options)
        except UnclearOrder as why:
            note = f"the date order is ambiguous ({why}), so the column stays text. "
            note += f"Set {how_to_set('dates')} to day-first or month-first."
            return _as_text(cells.texts[name], [note], options)
    elif len(texts) and some.str.lower().isin(["true", "false"]).all():
        kind = "true or false"
        parsed = texts.str.lower().map({"true": True, "false": False}).astype("boolean")
    elif some.str.match(r"[^A-Za-z]*\d").any():
        parsed, notes = written_numbers(texts, cells, options.decimal)
    values, odd = for_each_row(parsed), texts[parsed.isna()]
    if stored is not None and kind == "numbers":
        values = values.fillna(stored)
    elif stored is not None and stored.notna().any():
        return _as_text(
            cells.texts[name], [f"stays text, as it has both numbers and {kind}."], options
        )
    if len(odd):
        good, bad = values.count(), int(pd.Index(codes).isin(odd.index).sum())
        share, example = good / (good + bad), odd.iloc[0][:40]
        # Leaving out "1.2 M" would drop a real value, and perhaps the largest.
        if share < MIN_SHARE or kind == "numbers" and odd.str.match(r"\W*\d").any():
            doubts = [note for note in notes if "could be" in note]
            doubts += [f"stays text, because of values such as {example!r}."] * int(share > 0.25)
            return _as_text(cells.texts[name], doubts, options)
        lost = f"{bad} value(s) that are not {kind}, such as {example!r}, count as missing."
        notes.append(f"{lost} See {how_to_set('text')}.")
    if kind == "numbers" and values.notna().any():
        if re.search(r"(?i)(\b|_)date(\b|_)", name) and values.dropna().between(2e4, 6e4).all():
            notes.append("may be dates saved as serial numbers. If so, format them as dates.")
        if values.eq(values.round()).all() and values.abs().max() < 1e15:
            values = values.astype("int64")
    return values, notes


def tidied(texts: pd.Series) -> pd.Series:
    """Without stray spaces, and with é as one character, so that like texts are equal."""
    return normalized(texts.str.strip(" \t\r\n\0\xa0\u3000\u200b"), "NFC")


def _as_text(column: pd.Series, notes: list[str], options: Options) -> tuple[pd.Series, list[str]]:
    column = tidied(column)
    column = column.mask(column.isin(MISSING if options.na == "missing" else {*MISSING} - {"NA"}))
    labels = column.head(10_000).dropna().drop_duplicates()
    if column.eq("NA").any():
        notes.append(
            f"'NA' is kept as a value, as it may be a code. {how_to_set('na')} can be “missing”."
        )
    bare = labels.str.normalize("NFKC").str.casefold().str.rstrip(".")
    for twin in bare[bare.duplicated()].head(1):
        one, other = labels[bare == twin].head(2)
        notes.append(f"{one[:40]!r} and {other[:40]!r} count as different values.")
    return column, notes
