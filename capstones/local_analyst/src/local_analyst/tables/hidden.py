"""Leaving out the rows, columns and cells that a workbook's sheet hides."""

import sys
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import xlrd  # type: ignore[import-untyped]

from local_analyst.tables.options import how_to_set
from workshop import WorkshopError
from workshop.app import HiddenCells, find_hidden_cells

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def visible_cells(
    file: Path, sheet: str, rows: list[list[Any]], notes: list[str]
) -> tuple[list[list[Any]], bool]:
    """The visible part of `rows`, which start at A1, and whether any row of data was hidden.

    A hidden row is emptied, so that the others keep their numbers.
    """
    width = max(map(len, rows), default=0)
    if not (hidden := _find(file, sheet, len(rows), width)):
        return rows, False
    filled = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell != ""]
    counts = {
        "row(s)": len(hidden.rows & {r for r, _ in filled}),
        "column(s)": len(hidden.columns & {c for _, c in filled}),
        "cell(s)": len(hidden.cells.intersection(filled)),
    }
    if not any(counts.values()):
        return rows, False
    left_out = " and ".join(f"{count} hidden {kind}" for kind, count in counts.items() if count)
    notes.append(f"Left out {left_out}. {how_to_set('hidden')} can be “keep”.")
    columns = [c for c in range(width) if c not in hidden.columns]
    return [
        ["" if r in hidden.rows or (r, c) in hidden.cells else row[c] for c in columns]
        for r, row in enumerate(rows)
    ], counts["row(s)"] > 0


def _find(file: Path, sheet: str, height: int, width: int) -> HiddenCells:
    if not zipfile.is_zipfile(file):
        return _in_xls(file, sheet)
    with zipfile.ZipFile(file) as book:
        if "content.xml" in book.namelist():
            return _in_ods(book, sheet, height, width)
        return find_hidden_cells(book)[sheet]


def _in_xls(file: Path, name: str) -> HiddenCells:
    try:
        with xlrd.open_workbook(file, formatting_info=True, logfile=sys.stderr) as book:
            sheet = book.sheet_by_name(name)
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        raise WorkshopError(f"{file.name} could not be read ({error}). Save it as .xlsx.") from None
    return HiddenCells(
        rows={n for n, row in sheet.rowinfo_map.items() if row.hidden},
        columns={n for n, column in sheet.colinfo_map.items() if column.hidden},
    )


def _in_ods(book: zipfile.ZipFile, name: str, height: int, width: int) -> HiddenCells:
    table = ods_table(book, name)

    def hidden(kind: str, end: int) -> set[int]:
        lines = ods_lines(table.iter(f"{TABLE}table-{kind}"), f"{kind}s")
        spans = (
            span for one, *span in lines if one.get(f"{TABLE}visibility", "visible") != "visible"
        )
        return {n for start, stop in spans for n in range(start, min(stop, end))}

    return HiddenCells(rows=hidden("row", height), columns=hidden("column", width))


def ods_table(book: zipfile.ZipFile, name: str) -> ElementTree.Element:
    tables = ElementTree.fromstring(book.read("content.xml")).iter(f"{TABLE}table")
    return next(one for one in tables if one.get(f"{TABLE}name") == name)


def ods_lines(elements: Iterable[Any], kind: str) -> Iterator[tuple[Any, int, int]]:
    """Each with where it starts and stops, since one element can stand for many rows or columns."""
    stop = 0
    for element in elements:
        yield element, stop, (stop := stop + int(element.get(f"{TABLE}number-{kind}-repeated", 1)))
