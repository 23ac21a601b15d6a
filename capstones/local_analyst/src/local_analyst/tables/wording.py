"""A profile in words, for people and for a model."""

import math

from local_analyst.tables.profile import Json

HEADINGS = ["column", "type", "missing", "values"]


def headline(name: str, found: Json) -> str:
    return f"{name}: {found['rows']:,} rows, {len(found['columns'])} columns"


def column_rows(found: Json) -> list[list[str]]:
    return [[c["name"], c["type"], f"{c['missing']:,}", _values(c)] for c in found["columns"]]


def observations(found: Json) -> list[str]:
    pairs = [f"{' and '.join(pair['columns'])} {pair['r']:+.2f}" for pair in found["correlations"]]
    strongest = [f"Strongest correlations: {'; '.join(pairs[:3])}."] if pairs else []
    return strongest + [f"Note: {note}" for note in found["notes"]]


def as_text(name: str, found: Json, most_columns: int = 60) -> str:
    lines = ["- {} ({}, {} missing): {}".format(*row) for row in column_rows(found)[:most_columns]]
    if (more := len(found["columns"]) - most_columns) > 0:
        lines.append(f"- and {more} more columns")
    return "\n".join([headline(name, found), *lines, *observations(found)[:20]])


def _values(column: Json) -> str:
    if column["type"] == "number":
        spread = column["max"] - column["min"]
        low, high = (_short(column[key], 6, spread) for key in ("min", "max"))
        mean, median = (_short(column[key], 4, spread) for key in ("mean", "median"))
        return f"{low} to {high}, mean {mean}, median {median}, {column['outliers']:,} outliers"
    if column["type"] == "date":
        return f"{column['min']} to {column['max']}"
    if column["type"] == "empty":
        return "none"
    if column["distinct"] > 1000 and column["top"][0]["count"] <= 2:
        return "nearly all different"
    top = ", ".join(f"{seen['value'][:40]!r} ({seen['count']:,})" for seen in column["top"])
    return f"{column['distinct']:,} different, most often {top}"


def _short(number: float | None, digits: int, spread: float) -> str:
    """With that many digits, or as many more as tell the column's values apart."""
    if number is None:
        return "too large"
    if number and 0 < spread < math.inf:
        digits = max(digits, 3 + math.ceil(math.log10(abs(number)) - math.log10(spread)))
    if 1 <= abs(number) < 1e15:  # never as a power of ten
        digits = max(digits, len(f"{abs(number):.0f}"))
    return f"{number:{',' * (abs(number) >= 1e4)}.{min(digits, 15) if spread else 15}g}"
