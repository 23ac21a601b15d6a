"""Writing fresh files for the learner without ever losing what was there."""

import os
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from workshop.paths import course_folder
from workshop.settings import home

Files = dict[str, bytes]
"""Contents, by relative path."""


def differing(tree: Path, files: Files) -> Files:
    return {name: new for name, new in files.items() if read_if_there(tree / name) != new}


def restore(tree: Path, files: Files, backed_up: Callable[[Path], None] = print) -> None:
    """Write the files, after copying each one that differs. Added files stay where they are.

    `backed_up` is told where the copies are before any file is replaced.
    """
    stale = differing(tree, files)
    if edited := {name: (tree / name).read_bytes() for name in stale if (tree / name).exists()}:
        write_folder(backup := home("backups") / backup_name(), edited)
        backed_up(backup)
    write_files(tree, stale)


def read_if_there(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def write_files(tree: Path, files: Files) -> None:
    """No file is replaced until all are on disk, and each is then replaced in one step."""
    drafts = {name: (tree / name).with_name(f".{Path(name).name}.new") for name in files}
    try:
        for name, draft in drafts.items():
            draft.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.write(files[name])
                file.flush()
                os.fsync(file.fileno())
        for name, draft in drafts.items():
            os.replace(draft, tree / name)
    except BaseException:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
        raise


def write_folder(folder: Path, files: Files) -> None:
    """Make a new folder, which appears complete or not at all."""
    draft = folder.with_name(f".{folder.name}.new")
    try:
        shutil.rmtree(draft, ignore_errors=True)
        write_files(draft, files)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def backup_name() -> str:
    return f"{datetime.now():%Y-%m-%d_%H%M%S}_{secrets.token_hex(3)}"


def how_to_open(backup: Path) -> str:
    """JupyterLab's paths start at the course folder, and it cannot leave that folder."""
    backup, course = backup.resolve(), course_folder().resolve()
    if not backup.is_relative_to(course):
        return "JupyterLab shows only the course folder, so copy a file there to open it."
    inside = backup.relative_to(course).as_posix()
    return f"In JupyterLab, choose File > Open from Path and type: /{inside}"
