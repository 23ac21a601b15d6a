"""Writing fresh files for the learner without ever losing what was there."""

import os
import shutil
import tempfile
from datetime import datetime
from pathlib import Path

from workshop.settings import home


def differing(tree: Path, files: dict[str, bytes]) -> dict[str, bytes]:
    return {name: new for name, new in files.items() if _read(tree / name) != new}


def restore(tree: Path, files: dict[str, bytes]) -> Path | None:
    """Write the files, after copying each one that differs. Returns where the copies are.

    Files that the learner added are left where they are.
    """
    stale = differing(tree, files)
    edited = [name for name in stale if (tree / name).exists()]
    backup = _back_up(tree, edited) if edited else None
    for name, content in stale.items():
        path = tree / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.new")
        draft.write_bytes(content)
        os.replace(draft, path)
    return backup


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _back_up(tree: Path, names: list[str]) -> Path:
    backups = home() / "backups"
    backups.mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d_%H%M%S}_", dir=backups))
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(tree / name, folder / name)
    return folder
