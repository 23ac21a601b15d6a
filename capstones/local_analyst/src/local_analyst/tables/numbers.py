"""Numbers as people write them: 1,234.5 and 1.234,5 and (12) and 4 €."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd  # type: ignore[import-untyped]
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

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
        _to_floats(cells[:200], style)  # most other columns fail here, at no cost
        numbers = _to_floats(cells, style).to_numpy()
    except ValueError:
        return None
    starts_with_zero = cells.filter(pc.starts_with(cells, "0"))
    largest = np.fmax.reduce(np.abs(numbers), initial=0)
    if largest >= 1e15 or pc.any(pc.match_substring_regex(starts_with_zero, _CODE)).as_py():
        return None
    return numbers


def _to_floats(cells: pa.ChunkedArray, style: str) -> pa.ChunkedArray:
    if style == "comma":
        try:
            return pc.cast(pc.cast(cells, pa.int32()), pa.float64())
        except ValueError:
            if pc.any(pc.match_substring(cells, ".")).as_py():
                raise
        cells = pc.replace_substring(cells, ",", ".")
    return pc.cast(cells, pa.float64())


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
