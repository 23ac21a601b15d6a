"""What can be said of any table by arithmetic alone."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]

from local_analyst.tables.reading import Table

Json = dict[str, Any]

MAX_CORRELATED = 30
"""Pairs grow with the square of this."""
BLOCK = 16384
"""Rows at a time: few enough to stay in the processor's cache."""


def profile(table: Table) -> Json:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        columns = list(pool.map(lambda item: _column(*item), table.frame.items()))
    varying = [c for c in columns if c["type"] == "number" and c["std"]]
    notes = list(table.notes)
    if len(varying) > MAX_CORRELATED:
        notes.append(f"Correlations cover the first {MAX_CORRELATED} columns of numbers.")
    means = {column["name"]: column["mean"] for column in varying[:MAX_CORRELATED]}
    return {
        "rows": len(table.frame),
        "columns": columns,
        "correlations": _strongest_correlations(table.frame, means),
        "notes": notes,
    }


def _column(name: str, values: pd.Series) -> Json:
    missing = int(values.isna().sum())
    present = values[values.notna().to_numpy()] if missing else values
    facts: Json
    if present.empty:
        kind, facts = "empty", {}
    elif values.dtype.kind in "if":
        kind, facts = "number", _statistics(present.to_numpy())
    elif values.dtype.kind == "M":
        ends = {"min": present.min(), "max": present.max()}
        kind, facts = "date", {k: str(end).removesuffix(" 00:00:00") for k, end in ends.items()}
    else:
        kind, facts = "boolean" if values.dtype.kind == "b" else "text", _counts(present)
    return {"name": name, "type": kind, "missing": missing, **facts}


def _statistics(numbers: np.ndarray) -> Json:
    ordered = np.sort(numbers)
    low, median, high = (_quantile(ordered, share) for share in (0.25, 0.5, 0.75))
    reach = 1.5 * (high - low)  # Tukey's fences, which a box plot's whiskers also use
    inside = ordered.searchsorted(high + reach, "right") - ordered.searchsorted(low - reach)
    with np.errstate(over="ignore"):
        mean, spread = ordered.mean(), ordered.std(ddof=1) if len(ordered) > 1 else np.nan
    facts = {"mean": mean, "std": spread, "min": ordered[0], "q1": low, "median": median}
    facts |= {"q3": high, "max": ordered[-1]}
    finite = {name: float(value) if np.isfinite(value) else None for name, value in facts.items()}
    return {**finite, "outliers": int(len(ordered) - inside)}


def _quantile(ordered: np.ndarray, share: float) -> float:
    place = share * (len(ordered) - 1)
    below, above = ordered[int(place)], ordered[int(np.ceil(place))]
    return below + (above - below) * (place % 1)


def _counts(values: pd.Series) -> Json:
    if values.dtype == "str":  # free text, which columns.py did not count either
        return {"distinct": None, "top": []}
    counts = values.value_counts(sort=False)
    top = [{"value": str(value), "count": int(n)} for value, n in counts.nlargest(3).items()]
    return {"distinct": len(counts), "top": top}


def _strongest_correlations(frame: pd.DataFrame, means: dict[str, float]) -> list[Json]:
    """Pearson's r for each pair, over the rows that have both values.

    A few matrix products give every pair's sums at once, several times faster than `df.corr()`.
    """
    names, count = list(means), len(means)
    if count < 2:
        return []
    columns = [frame[name].to_numpy() for name in names]
    products, shared, sums, squares = np.zeros((4, count, count))
    with np.errstate(all="ignore"):
        for start in range(0, len(frame), BLOCK):
            values = np.array([column[start : start + BLOCK] for column in columns], dtype=float)
            values -= np.array(list(means.values()))[:, None]
            gaps = np.isnan(values)
            values[gaps] = 0
            present = (~gaps).astype(float)
            products += values @ values.T
            shared += present @ present.T
            sums += values @ present.T
            squares += values**2 @ present.T
        variances = squares - sums**2 / shared
        variances[variances <= 1e-12 * squares] = np.nan  # constant, but for rounding
        r = (products - sums * sums.T / shared) / np.sqrt(variances * variances.T)
    pairs: list[Json] = [
        {"columns": [names[a], names[b]], "r": round(float(r[a, b]), 4)}
        for a, b in combinations(range(count), 2)
        if shared[a, b] >= 3 and np.isfinite(r[a, b])
    ]
    return sorted(pairs, key=lambda pair: -abs(pair["r"]))[:5]
