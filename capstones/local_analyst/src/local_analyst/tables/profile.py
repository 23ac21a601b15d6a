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
    present = values.dropna()
    facts: Json
    if present.empty:
        kind, facts = "empty", {}
    elif values.dtype.kind in "if":
        kind, facts = "number", _statistics(present)
    elif values.dtype.kind == "M":
        ends = {"min": present.min(), "max": present.max()}
        kind, facts = "date", {k: str(end).removesuffix(" 00:00:00") for k, end in ends.items()}
    else:
        kind, facts = "boolean" if values.dtype.kind == "b" else "text", _counts(present)
    return {"name": name, "type": kind, "missing": len(values) - len(present), **facts}


def _statistics(numbers: pd.Series) -> Json:
    with np.errstate(over="ignore"):
        described = numbers.describe().drop("count")
    facts = described.rename({"25%": "q1", "50%": "median", "75%": "q3"})
    reach = 1.5 * (facts["q3"] - facts["q1"])  # Tukey's fences, as in a box plot
    outliers = ~numbers.between(facts["q1"] - reach, facts["q3"] + reach)
    finite = {name: float(value) if np.isfinite(value) else None for name, value in facts.items()}
    return {**finite, "outliers": int(outliers.sum())}


def _counts(values: pd.Series) -> Json:
    counts = values.value_counts(sort=False)
    top = [{"value": str(value), "count": int(n)} for value, n in counts.nlargest(3).items()]
    return {"distinct": len(counts), "top": top}


def _strongest_correlations(frame: pd.DataFrame) -> list[Json]:
    """Pearson's r for each pair, over the rows that have both values."""
    r = frame.corr(min_periods=3)
    pairs: list[Json] = [
        {"columns": [a, b], "r": round(float(r.at[a, b]), 4)}
        for a, b in combinations(frame, 2)
        if np.isfinite(r.at[a, b])
    ]
    return sorted(pairs, key=lambda pair: -abs(pair["r"]))[:5]
