"""Writing fresh files into `modules/` without ever losing what was there."""

import os
import shutil
import tempfile
from datetime import datetime
from pathlib import Path

from workshop.settings import home


def restore(modules: Path, files: dict[str, bytes]) -> Path | None:
    """Write the files, after copying each one that differs. Returns where the copies are.

    Files that the learner added are left where they are.
    """
    stale = {name: new for name, new in files.items() if _read(modules / name) != new}
    edited = [name for name in stale if (modules / name).exists()]
    backup = _back_up(modules, edited) if edited else None
    for name, content in stale.items():
        path = modules / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.new")
        draft.write_bytes(content)
        os.replace(draft, path)
    return backup


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _back_up(modules: Path, names: list[str]) -> Path:
    backups = home() / "backups"
    backups.mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d_%H%M%S}_", dir=backups))
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(modules / name, folder / name)
    return folder
