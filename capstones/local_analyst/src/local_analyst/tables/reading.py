"""A file becomes a typed table, with notes on how it was read."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd  # type: ignore[import-untyped]

from local_analyst.tables.cells import Cells, read_cells
from local_analyst.tables.columns import tidied, typed
from local_analyst.tables.layout import MISSING, unnamed
from local_analyst.tables.options import Options, how_to_set, saved_with
from local_analyst.tables.rows import data_rows
from local_analyst.tables.zones import with_zones
from workshop import WorkshopError


@dataclass(frozen=True)
class Table:
    name: str
    frame: pd.DataFrame
    notes: list[str]

    def plain_frame(self) -> pd.DataFrame:
        """A copy, for code that may change it."""
        return self.frame.copy()


def read_table(file: Path, options: Options | None = None) -> Table:
    options = options or saved_with(file)
    cells = read_data_cells(file, options)
    columns: dict[str, pd.Series] = {}
    for name in cells.texts:
        values, notes = typed(cells, name, options)
        gaps = tidied(cells.texts[name][values.isna()])
        for mark in gaps[gaps.isin({*MISSING} - {""})].head(1):
            notes.append(f"marks such as {mark!r} count as missing. See {how_to_set('text')}.")
        made, on_zones = with_zones(cells, name, values, options)
        columns |= made
        cells.notes += [f"{name}: {note}" for note in [*on_zones, *notes]]
    return Table(file.name, pd.DataFrame(columns).reset_index(drop=True), cells.notes)


def read_data_cells(file: Path, options: Options) -> Cells:
    """The rows of data, without the columns that have neither a name nor a value."""
    cells = data_rows(read_cells(file, options), options)
    if not len(cells.texts):
        raise WorkshopError(f"{file.name} has no rows of data.")
    for position, name in enumerate(list(cells.texts), 1):
        if name == unnamed(position) and cells.texts[name].str.strip().eq("").all():
            del cells.texts[name]
    return cells
