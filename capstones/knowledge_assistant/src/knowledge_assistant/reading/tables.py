"""A table as one text for each row, which carries the header, since it is found by itself."""

from collections.abc import Iterable, Iterator
from itertools import count, zip_longest

from bs4 import Tag

MAX_SPAN = 100


def labelled_rows(table: Iterable[Iterable[object]]) -> Iterator[str]:
    """Such as `City: Paris; Hotel: 198`. The header is the first row with two different cells."""
    rows = [cells for row in table if any(cells := [_text(cell) for cell in row])]
    start = next((n for n, row in enumerate(rows) if len(set(row) - {""}) > 1), len(rows))
    yield from (max(row) for row in rows[:start])
    header, *body = rows[start:] or [[]]
    if not body:
        yield " | ".join(header)
    for row in body:
        if len(header) == 2:  # this may be a list of pairs, whose first row is no header
            yield f"{' | '.join(header)}\n{' | '.join(row)}"
        else:
            pairs = zip_longest(header, row, fillvalue="")
            yield "; ".join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)


def html_rows(table: Tag) -> list[list[str]]:
    """A merged cell is repeated wherever it reaches, so that the columns stay in line."""
    grid: dict[int, dict[int, str]] = {}
    for caption in table("caption"):
        grid[-1] = {0: caption.get_text()}
    for block in table(["p", "br", "li", "div"]):
        block.insert_after(" ")
    for top, row in enumerate(table("tr")):
        for cell in row(["td", "th"]):
            left = next(n for n in count() if n not in grid.get(top, {}))
            covered = dict.fromkeys(range(left, left + _span(cell, "colspan")), cell.get_text())
            for down in range(_span(cell, "rowspan")):
                grid.setdefault(top + down, {}).update(covered)
    return [[row.get(n, "") for n in range(max(row) + 1)] for _, row in sorted(grid.items())]


def _span(cell: Tag, attribute: str) -> int:
    value = str(cell.get(attribute, ""))
    return min(int(value) or 1, MAX_SPAN) if value.isdecimal() else 1


def _text(cell: object) -> str:
    return " ".join((f"{cell:.15g}" if isinstance(cell, float) else str(cell)).split())
