"""Finding the rows that are not data: empty ones, repeated headers, footnotes and totals."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd  # type: ignore[import-untyped]

from local_analyst.tables.cells import Cells
from local_analyst.tables.numbers import written_numbers
from local_analyst.tables.options import Options, how_to_set

MAX_FOOTNOTES = 10
_TOTAL_WORD = r"(?i:(?:sub-?)?total[se]?|totaal|sum|summe|suma|gesamt\w*)"
_TOTAL = rf"\s*(.{{1,40}} )?{_TOTAL_WORD}( \S+)?:?\s*"
_BARE_TOTAL = rf"\s*(?i:grand )?{_TOTAL_WORD}:?\s*"
_FOOTNOTE = re.compile(
    r"(?i)(sources?|notes?|quelle) ?:|(generated|exported|printed) (on|at|by)\b|\*+ ?\w|©|```$|\x1a$"
)


def data_rows(cells: Cells, options: Options) -> Cells:
    empty = cells.texts
    repeated = cells.texts if cells.texts.shape[1] > 1 else cells.texts[:0]
    for name in cells.texts:
        empty = empty[empty[name].str.strip() == ""]
        repeated = repeated[repeated[name] == name]  # exports that were joined end to end
    if options.totals == "keep":
        return _without(cells, list(empty.index))
    change = f"{how_to_set('totals')} can be “keep”."
    if len(repeated):
        cells.notes.append(f"Skipped {len(repeated)} row(s) that repeat the header. {change}")
    cells = _without(cells, [*empty.index, *repeated.index])
    for _ in range(min(MAX_FOOTNOTES, len(cells.texts) - 1)):
        filled = [cell.strip() for cell in cells.texts.iloc[-1] if cell.strip()]
        if len(filled) > 1 or not _FOOTNOTE.match(filled[0]):
            break
        cells.notes.append(f"Skipped the footnote {filled[0][:60]!r}. {change}")
        cells = _without(cells, [cells.texts.index[-1]])
    return _without_totals(cells, options)


def _without_totals(cells: Cells, options: Options) -> Cells:
    """A row is a total only if it says so and adds up, since a firm may be named Total."""
    labels: dict[int, str] = {}
    for _, column in cells.texts.iloc[:, :3].items():
        likely = column[column.str.contains(_TOTAL_WORD)]  # far quicker than the whole pattern
        labels |= likely[likely.str.fullmatch(_TOTAL)].to_dict()
    if not labels:
        return cells
    numbers = pd.DataFrame({name: _numbers_in(cells, name, options) for name in cells.texts})
    sums = (
        numbers.mask(pd.Series(numbers.index.isin(labels), numbers.index), axis=0)
        .fillna(0)
        .cumsum()
    )
    totals: list[int] = []
    for row in sorted(labels):
        above, group = sums.loc[row], sums.loc[row] - (sums.loc[totals[-1]] if totals else 0)
        figures = numbers.loc[row].replace(0, np.nan)
        matches = np.isclose([above, group], figures, 1e-3)
        is_bare, has_gap = re.fullmatch(_BARE_TOTAL, labels[row]), cells.texts.loc[row].eq("").any()
        # "Total Wine" may be a firm, so all its figures must add up, and it must stand like a total.
        stands_out = has_gap or len(labels) > 1 or row == numbers.index[-1]
        all_match = (matches | figures.isna().to_numpy()).all(axis=1).any()
        adds_up = matches.any() and (is_bare or all_match and stands_out)
        # Under a single row, any value that two rows share would look like a sum.
        is_plain = row - max(totals, default=-1) > 2 or has_gap
        includes_hidden = cells.lacks_rows and is_bare
        if adds_up and (is_plain or totals) or includes_hidden or options.totals == "skip":
            totals.append(row)
    for rows, note in [
        (totals, "Skipped {} row(s) of totals: {}. {} can be “keep”."),
        (
            sorted({*labels} - {*totals}),
            "Kept {} row(s) that do not add up as totals: {}. {} can be “skip”.",
        ),
    ]:
        if rows:
            names = ", ".join(repr(labels[row][:40]) for row in rows[:5])
            cells.notes.append(note.format(len(rows), names, how_to_set("totals")))
    return _without(cells, totals)


def _numbers_in(cells: Cells, name: str, options: Options) -> pd.Series:
    written = written_numbers(cells.texts[name].str.strip(), cells, options.decimal)[0]
    return cells.numbers[name].fillna(written) if name in cells.numbers else written


def _without(cells: Cells, rows: list[int]) -> Cells:
    if not rows:
        return cells
    return replace(cells, texts=cells.texts.drop(rows), numbers=cells.numbers.drop(rows))
