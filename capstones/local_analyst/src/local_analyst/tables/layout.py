"""Finding the table among the first rows of a file: its separator, header and column names."""

import re
import unicodedata
from itertools import takewhile
from statistics import multimode

from workshop import WorkshopError

Row = list[str]

FIRST_ROWS = 60
MAX_TITLE_ROWS = 8
MAX_COLUMNS = 500
MISSING = ["", "-", "–", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A"]
_NUMERIC = re.compile(r"\W*\d[\d\W]*")
_NUMBER = re.compile(r"\W*\d[\d., ]*\W*")
_YEAR = re.compile(r"(19|20)\d\d$")
_UNIT = re.compile(r"[(\[].*[)\]]|[%€$£]|°[CF]|[kmc]?[gml]|s|h|pcs|EUR|USD|GBP")


def lines_of_prose(start: str) -> int:
    """How many lines at the top have a space after every comma, as a title has and a row has not."""
    lines = start.splitlines()[:FIRST_ROWS]
    return len(list(takewhile(lambda line: not re.search(r",\S", line), lines)))


def find_header(rows: list[Row], prose: int = 0) -> int:
    """The row of column names. `prose` counts the rows at the top that read like sentences."""
    first = _first_full_row(rows)
    # Over a narrow table, a title can be as wide as the rows. Then something must set it apart.
    for index in range(first + 1, min(first + MAX_TITLE_ROWS + 1, len(rows))):
        set_apart = index == prose or not "".join(rows[index - 1]).strip()
        if set_apart and _heads_numbers(rows[index], rows[first:index], rows[index + 1 :]):
            return index
    return first


def _heads_numbers(row: Row, above: list[Row], below: list[Row]) -> bool:
    """Whether the row is all names, and a column's numbers begin only under it."""
    if not is_words(row) or any(cell.strip() in MISSING for cell in row) or is_units(row, below):
        return False
    if any(_NUMBER.fullmatch(cell) for other in above[1:] for cell in other):
        return False  # the data has begun already
    columns = zip(*[other for other in below if "".join(other).strip()][:5], strict=False)
    return any(len(cells) > 1 and all(map(_NUMBER.fullmatch, cells)) for cells in columns)


def _first_full_row(rows: list[Row]) -> int:
    """Titles and export details usually have fewer cells than the header."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise WorkshopError("The file is empty.")
    # Where most rows have gaps, the header has more filled cells, but no more cells in all.
    length = _usual([len(row) for row in rows if any(row)])
    named = [n for n, row in zip(filled, rows, strict=True) if is_words(row) and len(row) <= length]
    width = max([_usual([n for n in filled if n]), *named])
    first = next(index for index, count in enumerate(filled) if count >= width)
    # That row may be data, under a header that leaves a name blank, as pandas does for its index.
    for index in reversed(range(first)):
        if filled[index] and filled[index] == width - 1 and not rows[index][0].strip():
            return index
        if is_words(rows[index]) and not is_words(rows[first]) and filled[index] > 1:
            # Directly above figures that are no years, even a row with many gaps is the header.
            years = all(map(_YEAR.match, filter(_NUMERIC.fullmatch, rows[first])))
            adjacent = index == first - 1 and len(rows[index]) == len(rows[first]) and not years
            if adjacent or filled[index] > width / 2:
                return index
    return first


def _usual(counts: list[int]) -> int:
    """The most common, and of those the largest."""
    return max(multimode(counts), default=0)


def is_words(row: Row) -> bool:
    return not any(_NUMERIC.fullmatch(cell) for cell in row)


def is_units(row: Row, below: list[Row]) -> bool:
    """Whether the row under the header has only such things as "kg" and "(EUR)", above numbers."""
    cells = {place: cell.strip() for place, cell in enumerate(row) if cell.strip(" -")}
    under = [other[place] for other in below for place in cells if place < len(other)]
    return all(map(_UNIT.fullmatch, cells.values())) and not is_words(under)


def column_names(header: Row) -> Row:
    if len(header) > MAX_COLUMNS:
        raise WorkshopError(f"The file has {len(header)} columns. The limit is {MAX_COLUMNS}.")
    names: Row = []
    for position, cell in enumerate(header, 1):
        name = " ".join(unicodedata.normalize("NFC", cell).split()) or unnamed(position)
        while name in names:
            name = f"{name} ({position})"
        names.append(name)
    return names


def unnamed(position: int) -> str:
    return f"column {position}"
