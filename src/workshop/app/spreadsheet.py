"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from typing import Any


def as_csv(rows: list[dict[str, Any]], columns: Sequence[str] = ("name",)) -> bytes:
    """`columns` is the header for when there are no rows."""
    out = io.StringIO()
    # Text is always quoted, so a spreadsheet that splits at ";" finds no new cell inside it.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(rows[0] if rows else columns)
    writer.writerows([_cell(value) for value in row.values()] for row in rows)
    return out.getvalue().encode("utf-8-sig")  # the mark tells Excel that this is UTF-8


def _cell(value: object) -> object:
    """A name such as =HYPERLINK(...) would run as a formula. An apostrophe stops that."""
    if isinstance(value, list):
        return " | ".join(str(_cell(item)) for item in value)
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return f"'{value}"
    return value
