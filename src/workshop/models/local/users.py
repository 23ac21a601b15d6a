"""The processes that use a model server: one empty file each, in the server's folder."""

import contextlib
from pathlib import Path

import psutil

from workshop.processes.child import is_running


def add_this_process(folder: Path) -> None:
    me = psutil.Process()
    (folder / f"{me.pid}_{me.create_time()}.user").touch()


def has_users(folder: Path) -> bool:
    for path in folder.glob("*.user"):
        pid, started = path.stem.split("_")
        if is_alive(int(pid), float(started)):
            return True
        path.unlink(missing_ok=True)
    return False


def is_alive(pid: int, started: float) -> bool:
    """The start time tells a process from a later one with the same pid."""
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        return is_running(process) and abs(process.create_time() - started) < 2
    return False
