"""The parts of an A2A message or artifact, whether text, data or files, as text for a model."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from a2a.helpers import get_data_parts, get_text_parts
from a2a.types import Part


@dataclass(frozen=True)
class File:
    """A part that has bytes, or a link to them. A link is never fetched."""

    name: str
    media_type: str
    url: str = ""
    content: bytes = field(default=b"", repr=False)


def text_in(parts: Sequence[Part]) -> str:
    return artifact_text([parts])


def artifact_text(chunks: list[Sequence[Part]]) -> str:
    """An artifact can come in chunks, and one may end in the middle of a word."""

    def words(parts: Sequence[Part]) -> str:
        data = [
            json.dumps(value, sort_keys=True, ensure_ascii=False) for value in get_data_parts(parts)
        ]
        return "\n".join([*get_text_parts(parts), *data])

    files = [
        f"[The file {file.name or 'with no name'} ({file.media_type or 'of unknown type'}), "
        + (f"at {file.url}]" if file.url else f"{len(file.content):,} bytes]")
        for file in files_in(list(chain(*chunks)))
    ]
    return "\n".join(filter(None, ["".join(map(words, chunks)), *files]))


def files_in(parts: Sequence[Part]) -> list[File]:
    """A file can come in pieces, one after another, each with its name."""
    files: list[File] = []
    for part in parts:
        last = files[-1] if files else None
        if part.HasField("raw") and last and not last.url and part.filename == last.name != "":
            files[-1] = replace(last, content=last.content + part.raw)
        elif part.HasField("raw") or part.HasField("url"):
            files.append(File(part.filename, part.media_type, part.url, part.raw))
    return files
