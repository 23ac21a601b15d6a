"""Filling a sheet's merged cells. A workbook stores the value in the first cell alone."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from local_analyst.tables.hidden import TABLE, ods_lines, ods_table
from local_analyst.tables.options import Options, how_to_set

Area = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of its first cell, and of its last."""


def fill_merged(file: Path, sheet: Any, rows: list[list[Any]], options: Options) -> list[str]:
    """Changes `rows`, which start at A1, and gives notes."""
    areas = _in_ods(file, sheet.name) if file.suffix.lower() == ".ods" else sheet.merged_cell_ranges
    numbered = (n for n, row in enumerate(rows) if any(type(c) in (int, float) for c in row))
    first_data, filled, unfilled = next(numbered, len(rows)), 0, 0
    for (top, left), (bottom, right) in areas or [] if options.merged != "leave" else []:
        if top >= len(rows) or left >= len(rows[top]) or (value := rows[top][left]) == "":
            continue
        # Filled sideways, a title or a footnote would look like a row of the table.
        in_data = top >= first_data and sum(cell != "" for cell in rows[top]) > 1
        across = range(left, min(right + 1, len(rows[top])) if in_data else left + 1)
        covered = [(row, column) for row in rows[top : bottom + 1] for column in across][1:]
        # A number in the first column is a label. Any other may be an amount for the whole group.
        if type(value) in (int, float) and left > sheet.start[1] and options.merged != "fill":
            unfilled, value = unfilled + len(covered), ""  # a covered cell may hold an old value
        else:
            filled += len(covered)
        for row, column in covered:
            row[column] = value
    notes = {
        "Filled {} merged cell(s) with the value that they show. {} can be “leave”.": filled,
        "Left {} merged cell(s) empty, so that no number is summed twice. {} can be “fill”.": unfilled,
    }
    return [note.format(count, how_to_set("merged")) for note, count in notes.items() if count]


def _in_ods(file: Path, sheet: str) -> Iterator[Area]:
    with zipfile.ZipFile(file) as book:
        table = ods_table(book, sheet)
    for row, top, _ in ods_lines(table.iter(f"{TABLE}table-row"), "rows"):
        for cell, left, _ in ods_lines(row, "columns"):
            down, across = (
                int(cell.get(f"{TABLE}number-{n}-spanned", 1)) for n in ("rows", "columns")
            )
            yield (top, left), (top + down - 1, left + across - 1)
