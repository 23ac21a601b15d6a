"""The git commands that update a clone, or hand it out.

Standard library only, as `transaction.py` explains.
"""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from workshop.errors import WorkshopError, shortened


def git(folder: Path, *args: str, paths: Iterable[str] = (), index: Path | None = None) -> bytes:
    """`paths` go to standard input. `index` is used in place of the clone's own."""
    env = os.environ | {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}
    if index:
        env["GIT_INDEX_FILE"] = str(index)
    listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
    try:
        done = subprocess.run(
            ["git", *args],
            cwd=folder,
            env=env,
            input=listed,
            capture_output=True,
            # Killed together with us, git would leave a lock file that blocks the next run.
            # What goes online keeps the terminal, where it may ask for a password.
            start_new_session=args[0] not in ("fetch", "push", "ls-remote"),
        )
    except FileNotFoundError:
        raise WorkshopError("This needs git, which is not installed.") from None
    if done.returncode:
        said = shortened(" ".join(done.stderr.decode(errors="replace").split()), 300)
        hint = " Is the disk full?" if "unable to write" in said else ""
        raise WorkshopError(f"`git {args[0]}` failed: {said}{hint}")
    return done.stdout


def commit_of(folder: Path, revision: str) -> str:
    return git(folder, "rev-parse", revision).decode().strip()


def file_names(folder: Path, command: str, *args: str) -> set[str]:
    listed = git(folder, command, "--name-only", "-z", *args)
    return {os.fsdecode(name) for name in listed.split(b"\0") if name}


def export(folder: Path, commit: str, names: set[str], target: Path) -> None:
    """Write these files of a commit under `target`, with the modes that a checkout gives them."""
    index = target.with_name("index")
    git(folder, "read-tree", commit, index=index)
    prefix = f"--prefix={target.as_posix()}/"
    git(folder, "checkout-index", prefix, "-z", "--stdin", paths=names, index=index)


def fast_forward(folder: Path, old: str, new: str) -> None:
    """Move the index and the branch, once the files are in place. It is safe to repeat."""
    if changed := file_names(folder, "diff", "--no-renames", old, new):
        from_input = ("--pathspec-from-file=-", "--pathspec-file-nul")
        git(folder, "reset", "--quiet", *from_input, new, paths=changed)
    if commit_of(folder, "HEAD") != new:
        git(folder, "update-ref", "-m", "workshop update", "HEAD", new, old)
