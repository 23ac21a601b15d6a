"""Checking hand-ins, each as a copy, in a process of its own with limits on time and memory."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from workshop.classroom.summary import result_row
from workshop.classroom.tracks import SETTING, Track
from workshop.errors import WorkshopError, describe
from workshop.exercises.isolation import isolated_settings
from workshop.exercises.results import Result, read_progress
from workshop.paths import COURSE_VARIABLE
from workshop.processes.child import is_running, kill_tree
from workshop.processes.deadline import Deadline

MAX_BYTES = 200_000_000
MAX_PROCESSES = 100

_CHECK = [sys.executable, "-P", "-c", "from workshop.cli.main import main; main()", "check"]
# What Python needs in order to start. The instructor's keys and settings are not among them.
_INHERITED = {"PATH", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "PYTHONPATH"}
_INHERITED |= {"SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERNAME"}


def hand_ins(folder: Path) -> list[Path]:
    """Every folder and ZIP file gets a row, so that none is passed over in silence."""
    if (folder / "modules").is_dir():
        raise WorkshopError(f"{folder} is one course folder. Give the folder that holds them all.")
    found = [
        path
        for path in sorted(folder.iterdir())
        if (path.is_dir() or path.suffix.lower() == ".zip")
        and not path.name.startswith((".", "__"))
    ]
    if not found:
        raise WorkshopError(f"{folder} has no hand-ins. Put each learner's course folder in it.")
    return found


@dataclass
class Grader:
    track: Track
    seconds: float
    megabytes: int
    stopping: threading.Event = field(default_factory=threading.Event)

    def grade(self, hand_in: Path) -> dict[str, object]:
        results: dict[str, Result] = {}
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            course = Path(scratch)
            try:
                self._copy(_course_in(hand_in), course)
                note = self._check(course)
                results = read_progress(course / ".workshop").results
            except (WorkshopError, OSError) as error:
                note = describe(error)
        unchecked = Result("unchecked", "", 0)
        exercises = self.track.exercises
        row = result_row(hand_in.name, {e.id: unchecked for e in exercises} | results, exercises)
        for marked in (exercise for exercise in exercises if not exercise.has_solution):
            row[f"{marked.id} points"] = results.get(marked.id, unchecked).points
        return {
            "name": row.pop("name"),
            "passed": row.pop("passed"),
            "total": row.pop("total"),
            "note": note,
            **row,
        }

    def _copy(self, source: Path, course: Path) -> None:
        """Only the lessons' folders, and no link: one could lead to another learner's answers."""
        trees = {
            "modules",
            *(f"capstones/{e.module}/lesson" for e in self.track.exercises if e.in_capstone),
        }
        size = 0
        for tree in trees:
            for parent, folders, files in os.walk(source / tree):
                folders[:] = [name for name in folders if not name.startswith((".", "__"))]
                for path in (Path(parent, name) for name in files):
                    if not path.is_file() or not path.resolve().is_relative_to(source.resolve()):
                        continue
                    if (size := size + path.stat().st_size) > MAX_BYTES:
                        raise WorkshopError(f"Not checked: it is over {MAX_BYTES // 10**6} MB.")
                    (copy := course / path.relative_to(source)).parent.mkdir(
                        parents=True, exist_ok=True
                    )
                    shutil.copyfile(path, copy)

    def _check(self, course: Path) -> str:
        """Runs `workshop check`, which records each notebook's results as it goes. Returns a note."""
        (track := course / "track.txt").write_text(self.track.as_text(), encoding="utf-8")
        env = {name: value for name, value in os.environ.items() if name.upper() in _INHERITED}
        env |= dict.fromkeys(
            ["HOME", "USERPROFILE", "TMPDIR", "TEMP", COURSE_VARIABLE], str(course)
        )
        env |= isolated_settings(course / ".workshop") | {SETTING: str(track)}
        quiet = subprocess.DEVNULL
        with psutil.Popen(
            _CHECK, cwd=course, env=env, stdin=quiet, stdout=quiet, stderr=quiet
        ) as check:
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


def _course_in(hand_in: Path) -> Path:
    """Unzipping often puts the course one or two folders down."""
    if hand_in.is_file():
        raise WorkshopError("Not checked: unzip it first.")
    for pattern in ("modules", "*/modules", "*/*/modules"):
        found = [
            p.parent for p in hand_in.glob(pattern) if p.is_dir() and "__MACOSX" not in p.parts
        ]
        if len(found) == 1:
            return found[0]
        if found:
            raise WorkshopError(f"Not checked: it holds {len(found)} course folders.")
    raise WorkshopError("Not checked: it has no modules folder.")


def _memory(process: psutil.Process) -> int:
    """Only its own pages. Those of shared libraries must not count once for each process."""
    with suppress(psutil.Error):
        return int(process.memory_full_info().uss)
    return 0
