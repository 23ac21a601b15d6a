"""Writing fresh files for the learner without ever losing what was there."""

import os
import tempfile
from datetime import datetime
from pathlib import Path

from workshop.paths import course_folder
from workshop.settings import home


def differing(tree: Path, files: dict[str, bytes]) -> dict[str, bytes]:
    return {name: new for name, new in files.items() if read_if_there(tree / name) != new}


def restore(tree: Path, files: dict[str, bytes]) -> Path | None:
    """Write the files, after copying each one that differs. Returns where the copies are.

    Files that the learner added are left where they are.
    """
    stale = differing(tree, files)
    edited = {name: (tree / name).read_bytes() for name in stale if (tree / name).exists()}
    backup = back_up(home() / "backups", edited) if edited else None
    write_files(tree, stale)
    return backup


def read_if_there(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def write_files(tree: Path, files: dict[str, bytes]) -> None:
    """Each file is replaced in one step, so an interruption never leaves half of one."""
    for name, content in files.items():
        path = tree / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.new")
        draft.write_bytes(content)
        os.replace(draft, path)


def back_up(backups: Path, files: dict[str, bytes]) -> Path:
    """Write the files into a new folder inside `backups`, and return that folder."""
    backups.mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y-%m-%d_%H%M%S}_", dir=backups))
    write_files(folder, files)
    return folder


def how_to_open(backup: Path) -> str:
    """JupyterLab's paths start at the course folder, and it cannot leave that folder."""
    backup, course = backup.resolve(), course_folder().resolve()
    if not backup.is_relative_to(course):
        return "JupyterLab shows only the course folder, so copy a file there to open it."
    inside = backup.relative_to(course).as_posix()
    return f"In JupyterLab, choose File > Open from Path and type: /{inside}"
