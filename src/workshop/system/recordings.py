"""For authors: making the recordings that ship with the course, and noticing stale ones."""

import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

import nbformat

from workshop.course.execute import errors_in, execute
from workshop.course.generate import solution_notebook
from workshop.errors import WorkshopError
from workshop.exercises.catalogue import lessons
from workshop.exercises.isolation import isolated_settings
from workshop.models.factory import RERECORD_VARIABLE
from workshop.models.recording import DEMO, DESK, MISSES_VARIABLE
from workshop.paths import CAPSTONES, SOLUTIONS, capstone_names
from workshop.settings import RECORDED, home

_PROGRAMS = {
    DEMO: ["-c", "from workshop.cli.main import main; main()", "demo"],
    DESK: ["-m", "workshop.system.desk_samples"],
}


def names() -> list[str]:
    """The demo, the desk's samples, the lessons that have a recording, and installed capstones."""
    return [*_PROGRAMS, *_lessons(), *filter(find_spec, capstone_names())]


def _lessons() -> dict[str, Path]:
    """A core lesson's recording has its module's name. Any other that plays one has its own."""
    return {
        path.parent.name if path.name.startswith("core_") else path.stem: path
        for path in lessons()
        if path.is_relative_to(SOLUTIONS) and "recorded()" in path.read_text(encoding="utf-8")
    }


def _file(name: str) -> Path:
    if name in capstone_names():
        folder = CAPSTONES / name / "solution"
    else:
        folder = SOLUTIONS / "07_orchestrator" if name in _PROGRAMS else _lessons()[name].parent
    return folder / "checks" / f"{name}.jsonl"


def is_stale(name: str) -> bool:
    """Whether it now shows the model anything that was not recorded, word for word."""
    with tempfile.TemporaryDirectory() as scratch:
        misses = Path(scratch, "misses")
        problems = _run(name, {"WORKSHOP_MODEL": RECORDED, MISSES_VARIABLE: str(misses)})
        return bool(problems) or misses.exists()


def record(name: str, model: str) -> None:
    """Run it on the live model. The old recording is replaced only by one that plays back."""
    draft = home("recording") / f"{name}.jsonl"
    draft.unlink(missing_ok=True)
    settings = {"WORKSHOP_MODEL": model, RERECORD_VARIABLE: model, "WORKSHOP_RECORD": str(draft)}
    if problems := _run(name, settings):
        raise WorkshopError(f"{name} does not run on {model}:\n{problems[0]}")
    shipped = _file(name)
    old = shipped.read_bytes() if shipped.exists() else b""
    shipped.write_bytes(draft.read_bytes().lstrip() + b"\n")
    if is_stale(name):
        shipped.unlink()
        if old:
            shipped.write_bytes(old)
        raise WorkshopError(
            f"The new recording of {name} does not play back, so it was not kept. Either a prompt "
            "changes from run to run, or a call to the model failed."
        )


def _run(name: str, settings: dict[str, str]) -> list[str]:
    """Returns what went wrong, and leaves the output in the home for the author to read."""
    if name not in _lessons():
        # A capstone's `samples` module asks the questions to record.
        command = [sys.executable, *_PROGRAMS.get(name, ["-m", f"{name}.samples"])]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            env = {**os.environ, **isolated_settings(scratch), **settings}
            done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8")
        (home("recording") / f"{name}.txt").write_text(done.stdout, encoding="utf-8")
        return [done.stderr] if done.returncode else []
    lesson = _lessons()[name]
    notebook = execute(solution_notebook(lesson), lesson.parent, settings, cell_seconds=3600)
    nbformat.write(notebook, home("recording") / f"{name}.ipynb")
    return errors_in(notebook)
