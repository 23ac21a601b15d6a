"""What every child process is given: its command, its environment and its log."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from workshop.errors import WorkshopError
from workshop.paths import COURSE_VARIABLE, course_folder
from workshop.settings import home

START_SECONDS = 90
"""How long a server may take to start: generous, for a slow laptop's first imports."""

MIN_FREE_BYTES = 1_000_000

# An interrupt goes to the whole process group, and should stop a cell, not its servers.
OWN_GROUP: dict[str, Any] = {"start_new_session": True}
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}


def find_script(script: Path | str) -> str:
    if not (path := Path(script).resolve()).is_file():
        raise WorkshopError(f"There is no script {script}. Check the name and the folder.")
    return str(path)


def command(script: Path | str, args: Sequence[str] = ()) -> list[str]:
    # -P: a learner's own mcp.py or types.py in the working folder must not hide a library.
    launcher = [sys.executable, "-P", "-m", "workshop.processes.child", str(os.getpid())]
    return [*launcher, find_script(script), *args]


def environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    return {
        **os.environ,
        COURSE_VARIABLE: str(course_folder()),
        "PYTHONUTF8": "1",
        "PYTHONIOENCODING": "utf-8",
        "PYTHONUNBUFFERED": "1",
        **(extra or {}),
    }


def new_log(name: str) -> Path:
    # On a full disk, the child could not even log why it failed.
    if shutil.disk_usage(home()).free < MIN_FREE_BYTES:
        raise WorkshopError(
            f"The disk that holds {home()} is full. Free some space, or set WORKSHOP_HOME to a "
            "folder on another disk."
        )
    handle, path = tempfile.mkstemp(".log", re.sub(r"\W", "_", name) + "-", home("logs"))
    os.close(handle)
    return Path(path)


def read_log(log: Path) -> str:
    return log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""


def log_tail(log: Path) -> str:
    """The end of a server's log, with files named but not their folders."""
    text = re.sub(r'File ".*[/\\]([^/\\]+)"', r'File "\1"', read_log(log))
    return "\n".join(text.rstrip().splitlines()[-12:]) or "(It printed nothing.)"
