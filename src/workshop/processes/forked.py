"""Starting a script through the fork server, on Linux.

Windows cannot fork, and on macOS the system's libraries may crash in a forked process.
"""

import contextlib
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from workshop.processes import launch
from workshop.processes.child import is_running
from workshop.settings import read_settings

# The first job waits for the fork server's imports, and the caller has its own to get on with.
_requests = ThreadPoolExecutor(1)
_fork_server: subprocess.Popen[str] | None = None


def is_available() -> bool:
    return sys.platform == "linux" and read_settings().get("WORKSHOP_FORK") != "off"


class ForkedProcess:
    """As much of `subprocess.Popen` as a server needs. The exit status is not known."""

    def __init__(self, argv: list[str], env: dict[str, str], log: Path) -> None:
        job = {"argv": argv, "env": env, "log": str(log), "cwd": os.getcwd(), "parent": os.getpid()}
        self._started = _requests.submit(_fork, json.dumps(job))

    @property
    def pid(self) -> int:
        return self._started.result()[0]

    def poll(self) -> int | None:
        if not self._started.done():
            return None
        process = self._started.result()[1]
        return None if process and is_running(process) else 1

    def wait(self) -> None:
        while self.poll() is None:
            time.sleep(0.005)


def _fork(job: str) -> tuple[int, psutil.Process | None]:
    global _fork_server
    if _fork_server is None or _fork_server.poll() is not None:
        _fork_server = subprocess.Popen(
            [sys.executable, "-P", "-m", "workshop.processes.fork_server"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=launch.environment(),
            encoding="utf-8",
            **launch.OWN_GROUP,
        )
    assert _fork_server.stdin and _fork_server.stdout
    print(job, file=_fork_server.stdin, flush=True)
    # No reply means that the fork server was killed, and the script counts as stopped.
    pid = int(_fork_server.stdout.readline() or _fork_server.pid)
    with contextlib.suppress(psutil.Error):
        return pid, psutil.Process(pid)
    return pid, None
