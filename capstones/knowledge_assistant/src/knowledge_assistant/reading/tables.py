"""A table as texts that can be found one at a time. A wrong label is worse than none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile, zip_longest

ROWS_TOGETHER = 4
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True, eq=False)
class Cell:
    """A merged cell is one object, which stands in each place that it covers."""

    text: str
    bold: bool = False

    @property
    def is_figure(self) -> bool:
        return bool(re.match(r"\W*\d", self.text))


Row = list[Cell]


def table_texts(grid: list[Row]) -> Iterator[str]:
    """Such as `City: Paris; Hotel: 198`, or where the header is uncertain, a few rows as they stand."""
    for rows in _tables_in(grid):
        titles = list(takewhile(_is_title, rows))
        if titles:
            yield "\n".join(map(_line, titles))
        if not (rows := rows[len(titles) :]):
            continue
        columns = [c for c in zip_longest(*rows, fillvalue=Cell("")) if _filled(list(c))]
        rows = [list(row) for row in zip(*columns, strict=True)]
        if depth := _header_depth(rows):
            labels = [_line(list(column[:depth]), " ") for column in columns]
            for row in rows[depth:]:
                pairs = ((label, cell.text) for label, cell in zip(labels, row, strict=True))
                labelled = (f"{label}: {text}" if label else text for label, text in pairs if text)
                yield "; ".join(labelled) if _size(row) > 1 else _line(row)
        else:
            yield from _unlabelled(rows)


def _unlabelled(rows: list[Row]) -> Iterator[str]:
    """Each group repeats the first full row, so that a reader can judge whether it is a header."""
    lines = [" | ".join(cell.text for cell in row) for row in rows]
    sizes = [_size(row) + (not row[0].text) for row in rows[:9]]  # a header's corner may be empty
    top = sizes.index(max(sizes))
    yield "\n".join(lines[: top + 1 + ROWS_TOGETHER])
    for start in range(top + 1 + ROWS_TOGETHER, len(rows), ROWS_TOGETHER):
        yield "\n".join([lines[top], *lines[start : start + ROWS_TOGETHER]])


def _tables_in(grid: list[Row]) -> list[list[Row]]:
    """An empty row ends a table, unless the figures go on in the same columns below it."""
    tables: list[list[Row]] = []
    after_gap = False
    for row in grid:
        if _filled(row):
            if not tables or after_gap and not _goes_on(tables[-1], row):
                tables.append([])
            tables[-1].append(row)
        after_gap = not _filled(row)
    return tables


def _goes_on(table: list[Row], row: Row) -> bool:
    pairs = [(a, b) for a, b in zip(table[-1], row, strict=False) if b.text]
    is_data = any(b.is_figure and not b.bold and not _YEAR.fullmatch(b.text) for _, b in pairs)
    alike = len(table) == 1 or all(a.is_figure == b.is_figure for a, b in pairs if a.text)
    return is_data and alike


def _header_depth(rows: list[Row]) -> int:
    """How many rows at the top are certainly the header: they are bold, or words above figures."""
    bold = len(list(takewhile(_is_bold, rows)))
    worded = len(list(takewhile(lambda row: not any(cell.is_figure for cell in row), rows)))
    depth = bold if 0 < bold < len(rows) else worded
    header, body = rows[:depth], [row for row in rows[depth:] if _size(row) > 1]
    if not header or not body or any(len(set(row)) == len(row) for row in header[:-1]):
        return 0  # only merged cells show that a header has several rows
    labels = [_line(list(column), " ") for column in zip(*header, strict=True)]
    if len(set(labels)) < len(labels) or "" in labels[1:]:
        return 0
    columns = [
        [c for c in column if re.search(r"\w", c.text)] for column in zip(*body, strict=True)
    ]
    figures = [bool(column) and all(cell.is_figure for cell in column) for column in columns]
    if depth == bold:  # a row of words among figures, or in bold, may head a second table
        has_figures = [any(cell.is_figure for cell in row) for row in body]
        second = any(_is_bold(row) and not has for row, has in zip(body, has_figures, strict=True))
        return 0 if second or has_figures[0] and not all(has_figures) else depth
    may_be_pairs = len(labels) % 2 == 0 and not any(figures[::2])  # Owner | Ana | Budget | 80
    return depth if any(figures) and not may_be_pairs else 0


def _is_title(row: Row) -> bool:
    """Two cells with an empty corner are a header, as of a chart's one series."""
    return _size(row) < 2 and (len(row) != 2 or bool(row[0].text))


def _is_bold(row: Row) -> bool:
    return all(cell.bold for cell in _filled(row))


def _filled(row: Row) -> Row:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def _size(row: Row) -> int:
    return len(_filled(row))


def _line(row: Row, between: str = " | ") -> str:
    return between.join(cell.text for cell in _filled(row))
