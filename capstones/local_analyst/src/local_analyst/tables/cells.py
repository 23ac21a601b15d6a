"""A CSV or Excel file as named columns of cells. Nothing here decides what a text means."""

import codecs
import csv
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import pandas as pd  # type: ignore[import-untyped]
import pyarrow as pa
from bs4 import UnicodeDammit
from pyarrow import csv as arrow_csv
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from local_analyst.tables import layout
from local_analyst.tables.hidden import visible_cells
from local_analyst.tables.layout import Row
from local_analyst.tables.merged import fill_merged
from local_analyst.tables.options import Options, how_to_set
from workshop import WorkshopError
from workshop.app import find_separator, split_rows

MAX_MEGABYTES = 200
START_CHARACTERS = 100_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


@dataclass
class Cells:
    texts: pd.DataFrame
    """Every cell as text, and "" for an empty one."""
    numbers: pd.DataFrame
    """The cells that a workbook stores as numbers, and NaN for the rest. A CSV file has none."""
    separator: str | None
    notes: list[str]
    lacks_rows: bool = False
    """Whether hidden rows were left out. A total may still include them."""

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark that the file's numbers show, if they agree on one. 1.234 shows none."""
        texts = self.texts.head(1000).stack().str.strip(" €$£%")
        patterns = {"point": r"-?[\d,]*\.(\d\d?|\d{4,})", "comma": r"-?[\d. ]*,(\d\d?|\d{4,})"}
        shown = [style for style in patterns if texts.str.fullmatch(patterns[style]).any()]
        return shown[0] if len(shown) == 1 else None


def read_cells(file: Path, options: Options) -> Cells:
    require_readable(file)
    try:
        read = _from_workbook if file.suffix.lower() in WORKBOOKS else _from_text
        return read(file, options)
    except (CalamineError, zipfile.BadZipFile, csv.Error, ParseError) as error:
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
        visible = [
            one.name
            for one in book.sheets_metadata
            if one.visible == SheetVisibleEnum.Visible or options.hidden == "keep"
        ]
        if options.sheet and options.sheet not in book.sheet_names:
            raise WorkshopError(f"{file.name} has no sheet {options.sheet!r}, only {visible}.")
        sheets = map(book.get_sheet_by_name, [options.sheet] if options.sheet else visible)
        # The largest, because the first is often a cover or a page of notes.
        filled = (sheet for sheet in sheets if sheet.height > 1)
        sheet = max(filled, key=lambda sheet: sheet.height * sheet.width, default=None)
        if sheet is None:
            raise WorkshopError(f"{file.name} has no rows of data.")
        notes = []
        if len(visible) > 1 and not options.sheet:
            notes.append(
                f"Read the sheet {sheet.name!r} of {visible}. {how_to_set('sheet')} chooses."
            )
        stored = sheet.to_python(skip_empty_area=False)
    notes += fill_merged(file, sheet, stored, options)
    lacks_rows = False
    if options.hidden != "keep":
        stored, lacks_rows = visible_cells(file, sheet.name, stored, notes)
    if not options.header:  # a chosen header is counted as the sheet numbers its rows
        stored = _without_margins(stored)
    if not any(cell != "" for row in stored for cell in row):
        raise WorkshopError(
            f"{file.name} has no visible data. {how_to_set('hidden')} can be “keep”."
        )
    rows = [[_as_text(cell) for cell in row] for row in stored]
    header, body = _start_of_table(rows[: layout.FIRST_ROWS], notes, options)
    numbers = [[c if type(c) in (int, float) else None for c in row] for row in stored[body:]]
    texts = _frame_of(header, rows[body:], body)
    return Cells(texts, pd.DataFrame(numbers, columns=header, dtype=float), None, notes, lacks_rows)


def _without_margins(rows: list[list[Any]]) -> list[list[Any]]:
    """Without the empty rows above the table and the empty columns to its left."""
    rows = list(dropwhile(lambda row: all(cell == "" for cell in row), rows))
    columns = range(len(rows[0]) if rows else 0)
    left = next((n for n in columns if any(row[n] != "" for row in rows)), 0)
    return [row[left:] for row in rows] if left else rows


def _as_text(cell: Any) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _from_text(file: Path, options: Options) -> Cells:
    notes: list[str] = []
    text = _decoded(file, options.encoding, notes)
    start = text[:START_CHARACTERS]
    _require_a_table(file, start)
    separator = find_separator(start)
    first_rows = list(islice(split_rows(start, separator), layout.FIRST_ROWS))
    prose = layout.lines_of_prose(start) if separator == "," else 0
    header, body = _start_of_table(first_rows, notes, options, prose)
    texts = _read_with_arrow(text, separator, header, first_rows[:body])
    if texts is None:
        rows = split_rows(text, separator, strict=True)
        try:
            texts = _frame_of(header, islice(rows, body, None), body)
        except csv.Error as error:
            raise WorkshopError(
                f"Line {rows.line_num} cannot be read ({error}). "
                "Look there and above for a quotation mark that is not closed."
            ) from None
    return Cells(texts, pd.DataFrame(index=texts.index), separator, notes)


def _decoded(file: Path, encoding: str | None, notes: list[str]) -> str:
    decoded = UnicodeDammit(file.read_bytes(), user_encodings=[encoding or "utf-8", "windows-1252"])
    used = codecs.lookup(decoded.original_encoding or "utf-8").name
    # A byte-order mark overrules the setting, which may have been meant for another file.
    if not used.startswith("utf") and used != codecs.lookup(encoding or "utf-8").name:
        if encoding:
            raise WorkshopError(
                f"{file.name} is not in {encoding}. Change or leave out {how_to_set('encoding')}."
            )
        notes.append(f"Read as {used}. If letters look wrong, set {how_to_set('encoding')}.")
    return decoded.unicode_markup or ""


def _require_a_table(file: Path, start: str) -> None:
    if re.match(r'PK\x03|%PDF|\[?\s*\{\s*"|\{\\rtf|<[?!]|<html', start):
        raise WorkshopError(f"{file.name} is not a CSV or Excel file. Save it as .csv or .xlsx.")
    if start.count("\0") > min(20, len(start) / 4):
        raise WorkshopError(
            f"{file.name} is not a CSV or Excel file, unless it is UTF-16 with no byte-order mark. "
            f"For that, set {how_to_set('encoding')} to utf-16-le."
        )


def _start_of_table(
    rows: list[Row], notes: list[str], options: Options, prose: int = 0
) -> tuple[Row, int]:
    """The column names, and how many rows come before the data."""
    if options.header:
        if not (body := int(options.header)):
            return layout.column_names([""] * max(map(len, rows), default=0)), 0
        if body > len(rows) or not any(rows[body - 1]):
            raise WorkshopError(f"Row {body} is empty. Change or leave out {how_to_set('header')}.")
        return layout.column_names(rows[body - 1]), body
    at = layout.find_header(rows, prose)
    change = f"{how_to_set('header')} chooses the header's row, and keeps all below it."
    if above := [cell for row in rows[:at] for cell in row if cell.strip()]:
        notes.append(f"Skipped what is above the header, starting with {above[0][:60]!r}. {change}")
    has_units = len(rows) > at + 2 and layout.is_units(rows[at + 1], rows[at + 2 :])
    if has_units:
        notes.append(f"Skipped the row of units under the header: {rows[at + 1][:8]}. {change}")
    if not layout.is_words(rows[at]):
        notes.append(
            f"The row {rows[at][:4]} gave the column names. If it is data, set {how_to_set('header')} to 0."
        )
    return layout.column_names(rows[at]), at + 1 + has_units


def _read_with_arrow(
    text: str, separator: str, header: Row, above: list[Row]
) -> pd.DataFrame | None:
    """None for rows of uneven width, and for quotes that Arrow would misread without an error."""
    if '"' in text and (text.count('"') % 2 or f'{separator} "' in text):
        return None
    if any("\n" in cell or "\r" in cell for row in above for cell in row):
        return None  # Arrow skips lines, not rows
    try:
        return arrow_csv.read_csv(
            pa.py_buffer(text.encode()),
            arrow_csv.ReadOptions(column_names=header, skip_rows=len(above)),
            arrow_csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(header, pa.large_string())),
        ).to_pandas()
    except pa.ArrowInvalid:
        return None


def _frame_of(header: Row, rows: Iterable[Row], rows_above: int) -> pd.DataFrame:
    width, padded = len(header), []
    for number, row in enumerate(rows, rows_above + 1):
        if any(cell.strip() for cell in row[width:]):
            raise WorkshopError(
                f"Row {number} has {len(row)} cells, and the header has {width}. "
                "Put quotation marks around any value with the separator in it."
            )
        padded.append((row + [""] * width)[:width])
    return pd.DataFrame(padded, columns=header, dtype="str")
