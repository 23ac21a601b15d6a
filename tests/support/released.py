"""Running the code of f469ff9, so that a test reads what that release really wrote."""

import io
import os
import subprocess
import sys
import tarfile

from workshop.paths import SOLUTIONS


def released_python(folder):
    """Unpacks the release there, and gives a function that runs code on it."""
    command = ["git", "archive", "f469ff9"]
    archive = subprocess.run(command, cwd=SOLUTIONS.parent, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    sources = os.pathsep.join(map(str, [folder / "src", *folder.glob("capstones/*/src")]))
    check = f"import workshop; assert workshop.__file__.startswith({str(folder)!r})\n"

    def run(code, *args):
        done = subprocess.run(
            [sys.executable, "-c", check + code, *map(str, args)],
            env={**os.environ, "PYTHONPATH": sources},
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
