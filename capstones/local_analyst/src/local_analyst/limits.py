"""Running a script in a process of its own, with no keys, and limits on time and memory.

This contains accidents. It is no security boundary: the process is still the user's own.
"""

import contextlib
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from local_analyst.paths import folder
from workshop import WorkshopError
from workshop.processes import launch
from workshop.settings import read_settings

MAX_PRINTED_BYTES = 5_000_000
_INHERITED = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH")  # without these, Python may not start


class Stopped(WorkshopError):
    """The process passed a limit, or died."""


@dataclass(frozen=True)
class Limits:
    seconds: float
    megabytes: float

    @classmethod
    def from_settings(cls, what: str, seconds: float, megabytes: float) -> "Limits":
        return cls(
            _positive(f"ANALYST_{what}_SECONDS", seconds),
            _positive(f"ANALYST_{what}_MEGABYTES", megabytes),
        )


def _positive(setting: str, default: float) -> float:
    with contextlib.suppress(ValueError):
        if (value := float(read_settings().get(setting) or default)) > 0:
            return value
    raise WorkshopError(f"{setting} must be a number above zero, such as {default}.")


def run_limited(script: Path, scratch: Path, limits: Limits) -> str:
    """Run the script with `scratch` as its working folder, and give what it printed."""
    log = scratch / "printed.log"
    with log.open("wb") as printed:
        process = psutil.Popen(
            launch.command(script),
            cwd=scratch,
            env=_bare_environment(scratch),
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=printed,
        )
        processes: set[psutil.Process] = {process}
        try:
            deadline = time.monotonic() + limits.seconds
            while process.poll() is None:
                if time.monotonic() > deadline:
                    raise Stopped(f"It was stopped at the time limit of {limits.seconds:g} s.")
                if _megabytes_of(process, processes) > limits.megabytes:
                    raise Stopped(f"It was stopped at the memory limit of {limits.megabytes:g} MB.")
                if os.fstat(printed.fileno()).st_size > MAX_PRINTED_BYTES:
                    raise Stopped("It was stopped for printing too much.")
                time.sleep(0.02)
        finally:
            for member in processes:
                with contextlib.suppress(psutil.Error):
                    member.kill()
            process.wait()
    if process.returncode:
        raise Stopped(f"Its process died. {launch.log_tail(log)[-1000:]}")
    return launch.read_log(log)


def _megabytes_of(process: psutil.Process, processes: set[psutil.Process]) -> float:
    """Watched from outside, because macOS and Windows have no rlimit for memory that works."""
    with contextlib.suppress(psutil.Error):
        processes.update(process.children(recursive=True))
    used = 0
    for member in processes:
        with contextlib.suppress(psutil.Error):
            used += member.memory_info().rss
    return used / 1e6


def _bare_environment(scratch: Path) -> dict[str, str]:
    """An allowlist of variables, because a list of secrets to remove could miss one."""
    return {
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(scratch)),
        "PYTHONUTF8": "1",
        "MPLBACKEND": "Agg",
        "MPLCONFIGDIR": str(folder("fonts")),  # kept, since listing the fonts takes seconds
    }
