"""`modules/.version.json`: digests of the files as the course wrote them, where git has none."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workshop.course.restore import Files, write_folder
from workshop.course.transaction import digest
from workshop.errors import WorkshopError

FORMAT = 1
MANIFEST = "modules/.version.json"


@dataclass(frozen=True)
class Original:
    """A file before the learner touched it, which tells their edits from the course's."""

    digest: str
    cells: list[str] | None = None
    """A digest of each cell of a notebook. Older manifests have none."""

    @classmethod
    def of(cls, name: str, content: bytes) -> "Original":
        if not name.endswith(".ipynb"):
            return cls(digest(content))
        cells = json.loads(content)["cells"]
        return cls(digest(content), [cell_digest("".join(cell["source"])) for cell in cells])


def cell_digest(source: str) -> str:
    return digest(source.strip().encode())[:12]


def manifest(fresh: Files) -> Files:
    originals = {name: Original.of(name, content) for name, content in fresh.items()}
    stored = {
        "format": FORMAT,
        "files": {name: original.digest for name, original in originals.items()},
        "cells": {name: original.cells for name, original in originals.items() if original.cells},
    }
    return {MANIFEST: json.dumps(stored, indent=1).encode()}


def read_manifest(folder: Path) -> dict[str, Original]:
    """Without one, as in a folder from the first release, any file may hold work."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        stored = json.loads((folder / MANIFEST).read_bytes())
        if stored["format"] > FORMAT:
            raise WorkshopError(
                "This course folder is newer than the package. Upgrade the package."
            )
        cells = stored.get("cells", {})
        return {name: Original(found, cells.get(name)) for name, found in stored["files"].items()}
    return {}


def write_course(folder: Path, modules: Files, edits: Files | None = None) -> None:
    """Write a new `modules/`, with its manifest. An update treats `edits` as the learner's own."""
    stored = manifest({f"modules/{name}": content for name, content in modules.items()})
    write_folder(
        folder / "modules", modules | (edits or {}) | {Path(MANIFEST).name: stored[MANIFEST]}
    )


def is_new_to(folder: Path, name: str) -> bool:
    """Whether the installed package has a file that this course folder was never given."""
    return not (folder / "src/workshop").is_dir() and name not in read_manifest(folder)
