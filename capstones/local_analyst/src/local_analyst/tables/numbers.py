"""Numbers as people write them: 1,234.5 and 1.234,5 and (12) and 4 €."""

import re

import numpy as np
import pandas as pd  # type: ignore[import-untyped]

from local_analyst.tables.cells import Cells
from local_analyst.tables.options import how_to_set

MARKS = {"point": (".", ","), "comma": (",", ".")}
"""Each style's decimal mark and thousands mark."""

_PATTERNS = {
    style: rf"[-+]?(([0-9]+|[1-9][0-9]{{0,2}}([{group} '’][0-9]{{3}})+)([{mark}][0-9]*)?|[{mark}][0-9]+)"
    r"([eE][-+]?[0-9]+)?"
    for style, (mark, group) in MARKS.items()
}
_UNIT = r"^[-(]?([$€£¥₹]) ?[-\d]|\d ?([$€£¥₹%]|°[CF])$|\d ([A-Za-z]{1,4})$"
_MULTIPLIER = "(?i)[kmbt]|[mb]n|mm|mil|mln|mio|mrd|tsd|lakh|cr"
_CODE = r"0[0-9]+|[0-9]{16,}"
"""A postcode or card number, which would lose digits as a number."""


def written_numbers(
    texts: pd.Series, cells: Cells, told: str | None
) -> tuple[pd.Series, list[str]]:
    """Each text's number or NaN, and what was assumed."""
    if texts.str.fullmatch(_CODE).any():
        return pd.Series(np.nan, texts.index), []
    if texts.str.fullmatch(r"-?[0-9]+").all():
        return _as_floats(texts), []
    texts, notes = _without_unit(normalized(texts, "NFKC").str.replace("−", "-"))
    written, texts = texts, texts.str.replace(r"^\((.+)\)$|^(.+)-$", r"-\1\2", regex=True)
    fits = {style: texts.str.fullmatch(pattern) for style, pattern in _PATTERNS.items()}
    ambiguous = texts[fits["point"] & fits["comma"] & texts.str.contains("[.,]")].head(1)
    ambiguous = ambiguous if fits["point"].equals(fits["comma"]) else ambiguous[:0]
    shown = cells.decimal if len(ambiguous) and cells.separator != "," else None
    usual = told or shown or ("comma" if cells.separator == ";" else "point")
    style = max(fits, key=lambda style: (fits[style].sum(), style == usual))
    change = f"{how_to_set('decimal')} can be “point” or “comma”."
    if len(ambiguous) and cells.separator == ";" and not (told or shown):
        doubt = (
            f"stays text, as the mark in {ambiguous.iloc[0]} could be for decimals or thousands."
        )
        return pd.Series(np.nan, texts.index), [f"{doubt} {change}"]
    if style == "comma" != usual:
        # Among commas that separate cells, a bare "1,3" is as likely to be a list as a number.
        if cells.separator == "," and not notes and not texts.str.contains(r"\d[. ]\d{3},").any():
            style = "point"
            notes.append(f"{texts[~fits['point']].iloc[0][:40]!r} could be a list. {change}")
        else:
            notes.append(f"read with a decimal comma. {change}")
    mark, group = MARKS[style]
    bare = texts.where(fits[style]).str.replace(f"[{group} '’]", "", regex=True)
    numbers = _as_floats(bare.str.replace(mark, "."))
    for example in written[written.ne(texts) & numbers.notna()].head(1):
        notes.append(f"numbers such as {example} were read as negative. See {how_to_set('text')}.")
    # Noted even if the user chose the mark, since that may have been meant for another column.
    for row, example in ambiguous.items():
        notes.append(f"{example} is ambiguous, and was read as {numbers[row]:.15g}. {change}")
    return numbers, notes


def normalized(texts: pd.Series, form: str) -> pd.Series:
    """pandas normalises one text at a time, and ASCII never needs it."""
    return texts if texts.str.isascii().all() else texts.str.normalize(form)


def _as_floats(texts: pd.Series) -> pd.Series:
    numbers = texts.astype("float64[pyarrow]").astype(float)
    return numbers.where(np.isfinite(numbers))


def _without_unit(texts: pd.Series) -> tuple[pd.Series, list[str]]:
    """A currency may be left off some values. Any other unit must be on all, as it sets the scale."""
    some = texts.head(200)
    found = some.str.extract(_UNIT).stack().dropna()
    if found.nunique() != 1 or re.fullmatch(_MULTIPLIER, unit := found.iloc[0]):
        return texts, []
    bare = texts.str.replace(f" ?{re.escape(unit)} ?", "", regex=True)
    if unit not in "$€£¥₹" and (bare.eq(texts) & texts.str.contains("[1-9]")).any():
        return texts, []
    return bare, [f"read as numbers, without the {unit!r}. See {how_to_set('text')}."]
