"""Running the code of f469ff9, so that a test reads what that release really wrote."""

import io
import subprocess
import sysconfig
import venv
import zipfile

from workshop.paths import SOLUTIONS


def unpack_release(folder, tree=""):
    """Writes the release's files there, or only those in one of its folders."""
    command = ["git", "archive", "--format=zip", f"f469ff9:{tree}"]
    archive = subprocess.run(command, cwd=SOLUTIONS.parent, capture_output=True, check=True).stdout
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        files.extractall(folder)


def released_python(folder):
    """Unpacks the release there, and gives a function that runs code on it."""
    unpack_release(folder)
    # An environment of its own, since PYTHONPATH would not reach the processes that it starts.
    builder = venv.EnvBuilder(symlinks=True)
    builder.create(folder / "venv")
    python = builder.ensure_directories(folder / "venv").env_exe
    libraries = f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})"
    paths = [folder / "src", *folder.glob("capstones/*/src"), libraries]
    [site_packages] = folder.glob("venv/**/site-packages")
    (site_packages / "released.pth").write_text("\n".join(map(str, paths)), encoding="utf-8")
    check = f"import workshop; assert workshop.__file__.startswith({str(folder)!r})\n"

    def run(code, *args):
        done = subprocess.run(
            [python, "-c", check + code, *map(str, args)],
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
