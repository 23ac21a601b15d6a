"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import islice
from statistics import multimode
from typing import Any

FIRST_ROWS = 60


def split_rows(text: str, separator: str, strict: bool = False) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def find_separator(start: str) -> str:
    """The separator that cuts most rows to one width. A comma loses ties: it may be a decimal."""
    if declared := re.match(r'"?sep=([^\r\n])', start):
        return declared[1]

    def regularity(separator: str) -> int:
        widths = [len(row) for row in islice(split_rows(start, separator), FIRST_ROWS) if any(row)]
        usual = max(multimode(widths), default=0)
        return widths.count(usual) if usual > 1 else 0

    heading, *below = start.splitlines()[:FIRST_ROWS] or [""]
    if "," not in heading and all(re.fullmatch(r"\s*-?[\d.]*(,\d+)?\s*", line) for line in below):
        return ";" if "," in "".join(below) else max(",;\t", key=heading.count)  # one column
    best = max("\t;|,", key=regularity)
    return best if regularity(best) else ","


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
