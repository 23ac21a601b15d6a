"""Checking hand-ins, each as a copy, in a process of its own with limits on time and memory."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from workshop.classroom.hand_ins import HandIn
from workshop.classroom.summary import result_row
from workshop.classroom.tracks import SETTING, Track
from workshop.classroom.unpacking import unpack
from workshop.errors import WorkshopError, describe, shortened
from workshop.exercises.isolation import isolated_settings
from workshop.exercises.results import Result, read_progress
from workshop.paths import COURSE_VARIABLE
from workshop.processes.child import is_running, kill_tree
from workshop.processes.deadline import Deadline

MAX_PROCESSES = 100

_CHECK = [
    sys.executable,
    "-P",
    "-c",
    "from workshop.cli.main import main; main()",
    "check",
    "--json",
]
_REPORT = "report.json"
# What Python needs in order to start. The instructor's keys and settings are not among them.
_INHERITED = {"PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH"}
_INHERITED |= {"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERNAME"}


@dataclass
class Grader:
    track: Track
    seconds: float
    megabytes: int
    stopping: threading.Event = field(default_factory=threading.Event)

    def grade(self, hand_in: HandIn) -> dict[str, object]:
        results: dict[str, Result] = {}
        notes: list[str] = []
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            course = Path(scratch)
            try:
                notes += unpack(hand_in, course)
                notes.append(self._check(course))
                results = read_progress(course / ".workshop").results
            except (WorkshopError, OSError) as error:
                notes.append(describe(error))
            feedback = _feedback(course / _REPORT)
        unchecked = Result("unchecked", "", 0)
        exercises = self.track.exercises
        row = result_row(hand_in.name, {e.id: unchecked for e in exercises} | results, exercises)
        for marked in (exercise for exercise in exercises if not exercise.has_solution):
            row[f"{marked.id} points"] = results.get(marked.id, unchecked).points
        return {
            "name": row.pop("name"),
            "passed": row.pop("passed"),
            "total": row.pop("total"),
            "note": " ".join(notes).strip(),
            "first_failure": row.pop("first_failure"),
            "feedback": feedback,
            **row,
        }

    def _check(self, course: Path) -> str:
        """Runs `workshop check`, which records each notebook's results as it goes. Returns a note."""
        (track := course / "track.txt").write_text(self.track.as_text(), encoding="utf-8")
        env = {name: value for name, value in os.environ.items() if name.upper() in _INHERITED}
        env |= dict.fromkeys(
            ["HOME", "USERPROFILE", "TMPDIR", "TEMP", COURSE_VARIABLE], str(course)
        )
        env |= isolated_settings(course / ".workshop") | {SETTING: str(track)}
        quiet = subprocess.DEVNULL
        with (
            (course / _REPORT).open("wb") as report,
            psutil.Popen(
                _CHECK, cwd=course, env=env, stdin=quiet, stdout=report, stderr=quiet
            ) as check,
        ):
            # An orphaned process drops out of `children`, so remember every process seen.
            seen, deadline = set[psutil.Process](), Deadline(self.seconds)
            try:
                while check.poll() is None and not self.stopping.wait(0.25):
                    with suppress(psutil.Error):
                        seen = set(filter(is_running, seen)) | set(check.children(recursive=True))
                    if deadline.passed():
                        return f"Stopped after {self.seconds:g} seconds."
                    if len(seen) > MAX_PROCESSES:
                        return f"Stopped: it started over {MAX_PROCESSES} processes."
                    if sum(map(_memory, seen)) > self.megabytes * 10**6:
                        return f"Stopped: it used over {self.megabytes} MB of memory."
            finally:
                for process in filter(is_running, [check, *seen]):
                    kill_tree(process.pid)
            return "" if check.returncode in (0, 1) else "Its check ended early."


def _feedback(report: Path) -> str:
    """What the first check that failed told the learner."""
    with suppress(OSError, ValueError, KeyError, TypeError):  # the run may have been stopped
        for row in json.loads(report.read_bytes())["exercises"]:
            if row["status"] == "failed":
                return shortened(" ".join(row["message"].split()), 500)
    return ""


def _memory(process: psutil.Process) -> int:
    """Only its own pages. Those of shared libraries must not count once for each process."""
    with suppress(psutil.Error, OSError):
        return int(process.memory_full_info().uss)
    with suppress(psutil.Error):  # macOS gives that figure only to root, and Wine to nobody
        return int(process.memory_info().rss)
    return 0
