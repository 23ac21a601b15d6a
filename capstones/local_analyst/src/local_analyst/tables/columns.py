"""Deciding what a column of text holds. Whatever is left out or assumed gets a note."""

import re

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import pyarrow as pa
import pyarrow.compute as pc

from local_analyst.tables.dates import LIKE_A_DATE, UnclearOrder, written_dates
from local_analyst.tables.layout import MISSING
from local_analyst.tables.numbers import plain_numbers, written_numbers
from local_analyst.tables.options import how_to_set

MOST = 0.7
"""The share of a column's values that must be numbers, or dates, for it to have that type."""


def typed(
    name: str, cells: pa.ChunkedArray, decimal: str, order: str | None, notes: list[str]
) -> pd.Series:
    if (numbers := plain_numbers(cells, decimal)) is not None:
        return _as_numbers(name, numbers, notes)
    if _is_free_text(cells, decimal):
        return _as_free_text(tidied(cells))
    # From here on each different text is looked at once, however often it occurs.
    encoded = cells.dictionary_encode().combine_chunks()
    texts = pd.Series(tidied(encoded.dictionary), dtype="str")
    texts = texts.mask(texts.isin(MISSING))
    places = encoded.indices.fill_null(-1).to_numpy()
    counts = pd.Series(np.bincount(places + 1, minlength=len(texts) + 1)[1:]).where(
        texts.notna(), 0
    )

    def share(fits: pd.Series) -> float:
        return counts[fits].sum() / max(counts.sum(), 1)

    def spread(values: pd.Series, kind: str) -> pd.Series:
        if len(odd := texts[values.isna() & texts.notna()]):
            notes.append(
                f"{name}: {counts[odd.index].sum()} value(s) that are not {kind}, such as "
                f"{odd.iloc[0][:40]!r}, count as missing."
            )
        return pd.Series(values.array.take(places, allow_fill=True))

    some = texts.dropna().iloc[:: len(texts) // 1000 + 1]
    if len(some) and some.str.lower().isin(["true", "false"]).all():
        truths = texts.str.lower().map({"true": True, "false": False}).astype("boolean")
        return spread(truths, "true or false")
    if some.str.fullmatch(LIKE_A_DATE).any():
        try:
            if share((dates := written_dates(texts, order)).notna()) >= MOST:
                return spread(dates, "dates")
        except UnclearOrder as why:
            notes.append(
                f"{name}: the date order is ambiguous ({why}), so the column stays text. "
                f"Set {how_to_set('dates')} to day-first or month-first."
            )
    elif some.str.contains(r"\d").any() and written_numbers(some, decimal)[0].notna().any():
        values, unit = written_numbers(texts, decimal)
        if share(values.notna()) >= MOST:
            if unit:
                notes.append(f"{name}: read as numbers, without the {unit!r}.")
            return _as_numbers(name, spread(values, "numbers").to_numpy(), notes)
        if share(values.notna()) >= 1 - MOST:
            odd = texts[values.isna()].dropna().iloc[0]
            notes.append(f"{name}: stays text, because of values such as {odd[:40]!r}.")
    return _as_labels(name, texts, places, notes)


def _is_free_text(cells: pa.ChunkedArray, decimal: str) -> bool:
    """Names or observations in a long table: too many different ones to be worth listing."""
    if len(cells) < 100_000:
        return False
    some = pd.Series(tidied(spaced_sample(cells, 2000)), dtype="str").dropna().drop_duplicates()
    if len(some) < 1900 or some.str.fullmatch(LIKE_A_DATE).any():
        return False
    return written_numbers(some, decimal)[0].isna().all()


def _as_free_text(texts: pa.ChunkedArray) -> pd.Series:
    series = pd.Series(texts, dtype="str")
    # Looking up only the short ones saves hashing every row.
    longest = max(len(word.encode()) for word in MISSING)
    short = series[pc.less_equal(pc.binary_length(texts), longest).fill_null(False).to_numpy()]
    if len(missing := short.index[short.isin(MISSING)]):
        series[missing] = None
    return series


def spaced_sample(cells: pa.ChunkedArray, size: int) -> pa.Array:
    """About `size` cells, from all over the column."""
    step = len(cells) // size + 1
    return pa.concat_arrays([chunk[::step] for chunk in cells.chunks])


def tidied(texts: pa.Array) -> pa.Array:
    """Without stray spaces, and with é as one character, so that like texts are equal."""
    if pc.all(pc.string_is_ascii(texts)).as_py() is not False:
        return pc.ascii_trim(texts, " \t\r\n\0")
    texts = pc.utf8_trim(texts, " \t\r\n\0\xa0\u3000\u200b")
    return pa.array(pd.Series(texts, dtype="str").str.normalize("NFC"), pa.string())


def _as_numbers(name: str, numbers: np.ndarray, notes: list[str]) -> pd.Series:
    if (
        re.search(r"(?i)(\b|_)date(\b|_)", name)
        and pd.Series(numbers).dropna().between(2e4, 6e4).all()
    ):
        notes.append(f"{name}: may be dates saved as serial numbers. If so, format them as dates.")
    if np.array_equal(numbers[:100], np.rint(numbers[:100])):
        with np.errstate(invalid="ignore"):
            whole = numbers.astype(np.int64)
        if np.array_equal(whole, numbers):
            return pd.Series(whole, copy=False)
    return pd.Series(numbers, copy=False)


def _as_labels(name: str, texts: pd.Series, places: np.ndarray, notes: list[str]) -> pd.Series:
    codes, labels = texts.factorize()
    if len(labels) <= 1000:
        bare = labels.str.normalize("NFKC").str.casefold().str.rstrip(".")
        if len(twins := bare[bare.duplicated()]):
            one, other = labels[bare == twins[0]][:2]
            notes.append(f"{name}: {one[:40]!r} and {other[:40]!r} count as different values.")
    return pd.Series(
        pd.Categorical.from_codes(
            np.append(codes, -1).astype(np.int32)[places], labels, validate=False
        )
    )
