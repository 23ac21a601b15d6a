"""A text file as UTF-8, whatever it was saved in."""

import codecs
import mmap
from pathlib import Path

import pyarrow as pa

from local_analyst.tables.options import how_to_set
from workshop import WorkshopError

Utf8 = bytes | mmap.mmap


def as_utf8(file: Path, encoding: str | None, notes: list[str]) -> Utf8:
    """It may start with a byte-order mark, which both Arrow and "utf-8-sig" skip."""
    # Most files need no converting, and for a long one that saves a fifth of the time.
    if not encoding and (content := _if_utf8(file)) is not None:
        return content
    from bs4 import UnicodeDammit  # slow to import

    decoded = UnicodeDammit(file.read_bytes(), user_encodings=[encoding or "windows-1252"])
    used = codecs.lookup(decoded.original_encoding or "utf-8").name
    # A byte-order mark is surer than a setting, which may have been meant for another file.
    if not used.startswith("utf") and used != codecs.lookup(encoding or "utf-8").name:
        if encoding:
            raise WorkshopError(
                f"{file.name} is not in {encoding}. Change or leave out {how_to_set('encoding')}."
            )
        notes.append(f"Read as {used}. If letters look wrong, set {how_to_set('encoding')}.")
    return (decoded.unicode_markup or "").encode()


def _if_utf8(file: Path) -> Utf8 | None:
    """A long file is mapped into memory, which saves copying it."""
    with file.open("rb") as opened:
        is_long = file.stat().st_size > 100_000
        content: Utf8 = (
            mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) if is_long else opened.read()
        )
    ends = pa.array([0, len(content)], pa.int32()).buffers()[1]
    try:
        pa.StringArray.from_buffers(1, ends, pa.py_buffer(content)).validate(full=True)
    except pa.ArrowInvalid:
        return None
    return content
