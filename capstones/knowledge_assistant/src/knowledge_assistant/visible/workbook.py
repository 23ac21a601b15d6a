"""An Excel workbook without its hidden sheets, rows, columns and cells."""

import io
import zipfile
from copy import copy
from itertools import count
from typing import Any

import openpyxl  # type: ignore[import-untyped]

from workshop.app import HiddenCells, find_hidden_cells


def visible_workbook(raw: bytes) -> bytes:
    """Visible values are copied into a new workbook, and formulas become their results.

    Deleting from the original would leave hidden values in its charts, pivot tables and names.
    """
    hidden = find_hidden_cells(zipfile.ZipFile(io.BytesIO(raw)))
    if not any(hidden.values()):
        return raw
    original, book = openpyxl.load_workbook(io.BytesIO(raw), data_only=True), openpyxl.Workbook()
    if shown := [sheet for sheet in original.worksheets if not hidden[sheet.title].whole_sheet]:
        book.remove(book.active)
    for sheet in shown:
        _copy_sheet(sheet, book.create_sheet(sheet.title), hidden[sheet.title])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _copy_sheet(sheet: Any, target: Any, hidden: HiddenCells) -> None:
    rows = _renumbered(sheet.max_row, hidden.rows)
    columns = _renumbered(sheet.max_column, hidden.columns)

    def copy_cell(cell: Any, row: int, column: int) -> None:
        if cell.value is not None and (cell.row - 1, cell.column - 1) not in hidden.cells:
            new = target.cell(row, column, cell.value)
            # Without its type, text that starts with = would be saved as a formula.
            for name in ("data_type", "number_format", "font", "fill", "border", "alignment"):
                setattr(new, name, copy(getattr(cell, name)))

    # `iter_rows` would create every empty cell up to the furthest one, which can be billions.
    for (row, column), cell in sheet._cells.items():
        if row in rows and column in columns:
            copy_cell(cell, rows[row], columns[column])
    for merged in sheet.merged_cells.ranges:
        down = [rows[n] for n in range(merged.min_row, merged.max_row + 1) if n in rows]
        across = [columns[n] for n in range(merged.min_col, merged.max_col + 1) if n in columns]
        if down and across:  # Excel shows the value in whatever part is not hidden
            copy_cell(sheet.cell(merged.min_row, merged.min_col), down[0], across[0])
            target.merge_cells(None, down[0], across[0], down[-1], across[-1])
    for old in sheet.column_dimensions.values():
        if old.min in columns:
            letter = openpyxl.utils.get_column_letter(columns[old.min])
            target.column_dimensions[letter].width = old.width


def _renumbered(last: int, hidden: set[int]) -> dict[int, int]:
    """Each visible row's or column's new number, from 1. Gaps would split a table in two."""
    return dict(zip((n + 1 for n in range(last) if n not in hidden), count(1)))
