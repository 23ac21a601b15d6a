"""Numbers as people write them: 1,234.5 and 1.234,5 and (12) and 4 €."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import pyarrow as pa
import pyarrow.compute as pc

MARKS = {"point": (".", ","), "comma": (",", ".")}
"""Each style's decimal mark and thousands mark."""

_PATTERNS = {
    style: rf"[-+]?(([0-9]+|[1-9][0-9]{{0,2}}([{group} '’][0-9]{{3}})+)([{mark}][0-9]*)?|[{mark}][0-9]+)"
    r"([eE][-+]?[0-9]+)?"
    for style, (mark, group) in MARKS.items()
}
_UNIT = r"^[-(]?([$€£¥₹]) ?[-\d]|\d ?([$€£¥₹%]|°[CF])$|\d ([A-Za-z]{1,4})$"
_CODE = r"^(0[0-9]+|[0-9]{16,})$"
"""A postcode or card number, which would lose digits as a number."""


def style_shown_by(cells: Iterable[str]) -> str | None:
    """The style that most of these cells can only be read in."""
    lead = sum(_fits(cell, "point") - _fits(cell, "comma") for cell in cells)
    return None if not lead else "point" if lead > 0 else "comma"


def is_ambiguous(cell: str) -> bool:
    """As 1.200 is: a little over one, or over a thousand."""
    return bool(re.fullmatch(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}", cell.strip()))


def _fits(cell: str, style: str) -> bool:
    return bool(re.fullmatch(_PATTERNS[style], cell.strip(" $€£%()")))


def plain_numbers(cells: pa.ChunkedArray, style: str) -> np.ndarray | None:
    """The quick way, for a column with nothing but bare numbers. None for any other."""
    try:
        _to_floats(cells[:20], style)  # most other columns fail here, at no cost
        numbers = _to_floats(cells, style).to_numpy()
    except ValueError:
        return None
    if not max(np.fmax.reduce(numbers, initial=0), -np.fmin.reduce(numbers, initial=0)) < 1e15:
        return None
    if not np.nansum(numbers[:100] % 1):
        with_zero = cells.filter(pc.starts_with(cells, "0"))
        if pc.any(pc.match_substring_regex(with_zero, _CODE)).as_py():
            return None
    return numbers


def _to_floats(cells: pa.ChunkedArray, style: str) -> pa.ChunkedArray:
    chunks = map(_with_points, cells.chunks) if style == "comma" else cells.chunks
    return pa.chunked_array([chunk.cast(pa.float64()) for chunk in chunks], pa.float64())


def _with_points(cells: pa.Array) -> pa.Array:
    """Arrow keeps a column's texts end to end, so one `replace` does them all."""
    validity, offsets, joined = cells.buffers()
    if b"." in (text := joined.to_pybytes()):
        raise ValueError("A point here may stand between thousands.")
    buffers = [validity, offsets, pa.py_buffer(text.replace(b",", b"."))]
    return pa.Array.from_buffers(cells.type, len(cells), buffers, offset=cells.offset)


def written_numbers(texts: pd.Series, style: str) -> tuple[pd.Series, str | None]:
    """Each text's number or NaN, and the unit that was written beside them."""
    if texts.str.match(_CODE).any():
        return pd.Series(np.nan, texts.index), None
    texts = texts.str.normalize("NFKC").str.replace("−", "-")
    found = texts.head(200).str.extract(_UNIT).stack().dropna()
    unit = found.iloc[0] if found.nunique() == 1 else None
    if unit:
        texts = texts.str.replace(f" ?{re.escape(unit)} ?", "", regex=True)
    texts = texts.str.replace(r"^\((.+)\)$", r"-\1", regex=True)
    texts = texts.str.replace(r"^(.+)-$", r"-\1", regex=True)
    fitting = {name: texts.str.fullmatch(pattern) for name, pattern in _PATTERNS.items()}
    style = max(fitting, key=lambda name: (fitting[name].sum(), name == style))
    mark, group = MARKS[style]
    bare = texts.where(fitting[style]).str.replace(f"[{group} '’]", "", regex=True)
    numbers = bare.str.replace(mark, ".").astype(float)
    return numbers.where(np.isfinite(numbers)), unit
