"""The one way in: a file becomes a typed table, with notes on how it was read."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import pyarrow as pa
import pyarrow.compute as pc

from local_analyst.tables.cells import Cells, read_cells
from local_analyst.tables.columns import spaced_sample, typed
from local_analyst.tables.layout import unnamed
from local_analyst.tables.numbers import is_ambiguous, style_shown_by
from local_analyst.tables.options import Options, chosen, how_to_set
from workshop import WorkshopError

MAX_FOOTER_ROWS = 10
_TOTAL = re.compile(r"(?i)((grand )?total[se]?|totaal|sum|summe|suma|gesamt(ergebnis|summe)?):?")
_FOOTNOTE = re.compile(
    r"(?i)(sources?|notes?|quelle) ?:|(generated|exported|printed) (on|at|by)\b|\*+ ?\w|©|```$|\x1a$"
)


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame
    """Most text columns are categories, which are quick to count."""
    notes: list[str]

    def plain_frame(self) -> pd.DataFrame:
        """With text as ordinary strings, which is what a model's code expects."""
        return self.frame.astype(dict.fromkeys(self.frame.select_dtypes("category"), "str"))


def read_table(file: Path, options: Options | None = None) -> Table:
    options = options or chosen()
    cells = read_data_cells(file, options)
    decimal = options.decimal or _decimal_style(cells)
    notes: dict[str, list[str]] = {name: [] for name in cells.columns.column_names}

    def column(name: str) -> pd.Series:
        return typed(name, cells.columns[name], decimal, options.dates, notes[name])

    with ThreadPoolExecutor(pa.cpu_count()) as pool:  # Arrow and NumPy let go of Python's lock
        frame = pd.DataFrame(dict(zip(notes, pool.map(column, notes), strict=True)), copy=False)
    return Table(file.name, frame, cells.notes + [note for own in notes.values() for note in own])


def read_data_cells(file: Path, options: Options) -> Cells:
    """The cells without empty rows, empty unnamed columns, repeated headers, totals or footnotes."""
    cells = read_cells(file, options)
    table = _without_empty_rows(cells.columns)
    for position, name in enumerate(table.column_names, 1):
        if name == unnamed(position) and _blank(table[name]).all():
            table = table.drop_columns(name)
    table = _without_repeated_headers(table, cells.notes)
    for _ in range(min(MAX_FOOTER_ROWS, len(table) - 1)):
        if not _is_footer(last := [column[-1].as_py() for column in table.columns]):
            break
        opening = next(filter(None, last))[:60]
        cells.notes.append(f"Skipped the row at the end that starts with {opening!r}.")
        table = table[:-1]
    if not len(table):
        raise WorkshopError(f"{file.name} has column names, but no rows of data.")
    return Cells(table, cells.separator, cells.notes)


def _blank(cells: pa.ChunkedArray) -> np.ndarray:
    return pc.utf8_is_space(cells).fill_null(True).to_numpy()


def _without_empty_rows(table: pa.Table) -> pa.Table:
    empty = np.flatnonzero(_blank(table.column(0)))
    for column in table.columns[1:]:
        empty = empty[_blank(column.take(empty))] if len(empty) else empty
    return table.filter(~np.isin(np.arange(len(table)), empty)) if len(empty) else table


def _without_repeated_headers(table: pa.Table, notes: list[str]) -> pa.Table:
    """Exports that were joined end to end each bring their header."""
    if table.num_columns < 2:  # there, the name may well be a value too
        return table
    repeated = pa.scalar(True)
    for name in table.column_names:
        repeated = pc.and_(repeated, pc.equal(table[name], name))
        if not pc.any(repeated).as_py():
            return table
    notes.append(f"Skipped {pc.sum(repeated).as_py()} row(s) that repeat the header.")
    return table.filter(pc.invert(repeated.fill_null(False)))


def _is_footer(row: list[str | None]) -> bool:
    """The word "Total" and otherwise only numbers, or a footnote with the row to itself."""
    filled = [cell.strip() for cell in row if cell and cell.strip()]
    words = [cell for cell in filled if re.search(r"[^\W\d]", cell)]
    if len(words) == 1 and _TOTAL.fullmatch(words[0]):
        return True
    return len(filled) == 1 and bool(_FOOTNOTE.match(filled[0]))


def _decimal_style(cells: Cells) -> str:
    """As the file's own numbers show it, else as its separator suggests."""
    if cells.separator is None:  # a workbook's numbers were written out by Python
        return "point"
    some = (spaced_sample(column, 300).to_pylist() for column in cells.columns.columns)
    texts = [text for column in some for text in column if text and re.search("[.,]", text)]
    if shown := style_shown_by(texts):
        return shown
    style = "comma" if cells.separator == ";" else "point"
    doubtful = (t for t in texts if is_ambiguous(t) and ("," in t or cells.separator != ","))
    if example := next(doubtful, None):
        cells.notes.append(
            f"{example} is ambiguous, and was read with a decimal {style}. "
            f"{how_to_set('decimal')} can be point or comma."
        )
    return style
