"""A CSV or Excel file as named columns of text. Nothing here decides what a cell means."""

import csv
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv
from python_calamine import CalamineError, CalamineWorkbook

from local_analyst.tables import layout
from local_analyst.tables.layout import Row
from local_analyst.tables.options import Options, how_to_set
from local_analyst.tables.text import Utf8, as_utf8
from workshop import WorkshopError

MAX_MEGABYTES = 200
START_BYTES = 100_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


@dataclass
class Cells:
    columns: pa.Table
    separator: str | None
    notes: list[str]


def read_cells(file: Path, options: Options) -> Cells:
    require_readable(file)
    try:
        read = _from_workbook if file.suffix.lower() in WORKBOOKS else _from_text
        return read(file, options)
    except (CalamineError, zipfile.BadZipFile, csv.Error) as error:
        raise WorkshopError(f"{file.name} could not be read as a table: {error}.") from None


def require_readable(file: Path) -> None:
    """Refuses before anything is read. A workbook counts as its unpacked size."""
    if not file.is_file():
        raise WorkshopError(f"There is no file {file}.")
    size = file.stat().st_size
    if file.suffix.lower() in WORKBOOKS and zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as packed:
            size = sum(part.file_size for part in packed.infolist())
    if size > MAX_MEGABYTES * 1e6:
        raise WorkshopError(
            f"{file.name} holds {size / 1e6:,.0f} MB. The limit is {MAX_MEGABYTES} MB: "
            "save fewer rows or columns."
        )


def _from_workbook(file: Path, options: Options) -> Cells:
    with CalamineWorkbook.from_path(file) as book:
        names = book.sheet_names
        if options.sheet and options.sheet not in names:
            raise WorkshopError(f"{file.name} has no sheet {options.sheet!r}, only {names}.")
        sheets = map(book.get_sheet_by_name, [options.sheet] if options.sheet else names)
        # The largest, because the first is often a cover or a page of notes.
        filled = (sheet for sheet in sheets if sheet.height > 1)
        sheet = max(filled, key=lambda sheet: sheet.height * sheet.width, default=None)
        if sheet is None:
            raise WorkshopError(f"{file.name} has no rows of data.")
        notes = []
        if len(names) > 1 and not options.sheet:
            notes.append(
                f"Read the sheet {sheet.name!r} of {names}. {how_to_set('sheet')} chooses."
            )
        rows = [[_as_text(cell) for cell in row] for row in sheet.to_python()]
    header, body = _start_of_table(rows[: layout.FIRST_ROWS], notes)
    return Cells(_table_of(header, rows[body:], body), None, notes)


def _as_text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _from_text(file: Path, options: Options) -> Cells:
    notes: list[str] = []
    text = as_utf8(file, options.encoding, notes)
    start = text[:START_BYTES].decode("utf-8-sig", "ignore")  # the cut may split a letter
    _require_a_table(file, start)
    separator = layout.find_separator(start)
    first_rows = list(islice(layout.split_rows(start, separator), layout.FIRST_ROWS))
    prose = layout.lines_of_prose(start) if separator == "," else 0
    header, body = _start_of_table(first_rows, notes, prose)
    columns = _read_quickly(text, separator, header, first_rows[:body])
    if columns is None:
        rows = layout.split_rows(str(text, "utf-8-sig"), separator, strict=True)
        try:
            columns = _table_of(header, islice(rows, body, None), body)
        except csv.Error as error:
            raise WorkshopError(
                f"Line {rows.line_num} cannot be read ({error}). "
                "Look there and above for a quotation mark that is not closed."
            ) from None
    return Cells(columns, separator, notes)


def _require_a_table(file: Path, start: str) -> None:
    if re.match(r'PK\x03|%PDF|\[?\s*\{\s*"|\{\\rtf|<[?!]|<html', start):
        raise WorkshopError(f"{file.name} is not a CSV or Excel file. Save it as .csv or .xlsx.")
    if start.count("\0") > min(20, len(start) / 4):
        raise WorkshopError(
            f"{file.name} is not a CSV or Excel file, unless it is UTF-16 with no byte-order mark. "
            f"For that, set {how_to_set('encoding')} to utf-16-le."
        )


def _start_of_table(rows: list[Row], notes: list[str], prose: int = 0) -> tuple[Row, int]:
    """The column names, and how many rows come before the data."""
    at = layout.find_header(rows, prose)
    if above := [cell for row in rows[:at] for cell in row if cell.strip()]:
        notes.append(f"Skipped what is above the header, starting with {above[0][:60]!r}.")
    has_units = len(rows) > at + 2 and layout.is_units(rows[at + 1], rows[at + 2 :])
    if has_units:
        notes.append(f"Skipped the row of units under the header: {rows[at + 1][:8]}.")
    return layout.column_names(rows[at], notes), at + 1 + has_units


def _read_quickly(text: Utf8, separator: str, header: Row, above: list[Row]) -> pa.Table | None:
    """Arrow's reader, for a file whose rows are all one width. None for any other."""
    quoted = text.find(b'"') >= 0
    if quoted and _has_stray_quotes(text, separator):
        return None
    if any("\n" in cell or "\r" in cell for row in above for cell in row):
        return None  # Arrow skips lines, not rows
    try:
        return arrow_csv.read_csv(
            pa.py_buffer(text),
            arrow_csv.ReadOptions(column_names=header, skip_rows=len(above), block_size=2**22),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=quoted,
                invalid_row_handler=lambda row: "error" if row.text.strip() else "skip",
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(header, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None


def _has_stray_quotes(text: Utf8, separator: str) -> bool:
    """One that is not closed, or that follows a space: Arrow would misread either in silence."""
    codes, count, step = np.frombuffer(text, np.uint8), 0, 2**18  # pieces that fit in the cache
    for start in range(0, len(codes), step):
        piece = codes[start : start + step + 2]
        quotes = piece == ord('"')
        count += int(np.count_nonzero(quotes[:step]))
        spaced = (piece[1:-1] == ord(" ")) & quotes[2:]
        if spaced.any() and (spaced & (piece[:-2] == ord(separator))).any():
            return True
    return count % 2 == 1


def _table_of(header: Row, rows: Iterable[Row], rows_above: int) -> pa.Table:
    width = len(header)
    columns: list[list[str | None]] = [[] for _ in header]
    for number, row in enumerate(rows, rows_above + 1):
        if any(cell.strip() for cell in row[width:]):
            raise WorkshopError(
                f"Row {number} has {len(row)} cells, and the header has {width}. "
                "Put quotation marks around any value with the separator in it."
            )
        for column, cell in zip(columns, row + [""] * (width - len(row)), strict=False):
            column.append(cell or None)
    return pa.table([pa.array(column, pa.string()) for column in columns], header)
