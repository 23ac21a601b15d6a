"""What can be said of any table by arithmetic alone."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd  # type: ignore[import-untyped]

from local_analyst.tables.reading import Table

Json = dict[str, Any]

MAX_CORRELATED = 30
"""Pairs grow with the square of this."""


def profile(table: Table) -> Json:
    columns = [_column(name, values) for name, values in table.frame.items()]
    varying = [c["name"] for c in columns if c["type"] == "number" and c["min"] < c["max"]]
    notes = list(table.notes)
    if len(varying) > MAX_CORRELATED:
        notes.append(f"Correlations cover the first {MAX_CORRELATED} columns of numbers.")
    return {
        "rows": len(table.frame),
        "columns": columns,
        "correlations": _strongest_correlations(table.frame[varying[:MAX_CORRELATED]]),
        "notes": notes,
    }


def _column(name: str, values: pd.Series) -> Json:
    missing = int(values.isna().sum())
    present = values.dropna() if missing else values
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
    counts = values.value_counts(sort=False)
    top = [{"value": str(value), "count": int(n)} for value, n in counts.nlargest(3).items()]
    return {"distinct": len(counts), "top": top}


def _strongest_correlations(numbers: pd.DataFrame) -> list[Json]:
    """Pearson's r for each pair, over the rows that have both values."""
    if numbers.shape[1] < 2:
        return []
    values = np.array([column.to_numpy() for _, column in numbers.items()], dtype=float)
    present = ~np.isnan(values)
    with np.errstate(all="ignore"):
        values -= values.mean(axis=1, where=present, keepdims=True)
        values[~present] = 0
        # A few matrix products give every pair's sums at once, many times faster than df.corr().
        products = values @ values.T
        if present.all():
            shared, sums = np.full_like(products, len(numbers)), np.zeros_like(products)
            squares = products.diagonal()[:, None]
        else:
            weights = present.astype(float).T
            shared, sums, squares = weights.T @ weights, values @ weights, values**2 @ weights
        variances = squares - sums**2 / shared
        variances[variances <= 1e-12 * squares] = np.nan  # constant, but for rounding
        r = (products - sums * sums.T / shared) / np.sqrt(variances * variances.T)
    pairs = [
        {"columns": [numbers.columns[a], numbers.columns[b]], "r": round(float(r[a, b]), 4)}
        for a, b in combinations(range(len(r)), 2)
        if shared[a, b] >= 3 and np.isfinite(r[a, b])
    ]
    return sorted(pairs, key=lambda pair: -abs(pair["r"]))[:5]
