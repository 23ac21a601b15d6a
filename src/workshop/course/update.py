"""Taking a new version of the course. Every file that holds work is copied before it changes."""

import hashlib
import json
import re
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from workshop import moved
from workshop.course.carry_over import carry_over
from workshop.course.generate import learner_files
from workshop.course.restore import back_up, read_if_there, write_files
from workshop.errors import WorkshopError

FORMAT = 1
MANIFEST = "modules/.version.json"
"""In a folder that git does not track: a digest of each file as the course last wrote it."""

# In a clone, a learner edits these, and running any other notebook changes its outputs.
_LEARNERS_FILE = re.compile(r"modules/|capstones/[^/]+/lesson/|.*\.ipynb$")

Files = dict[str, bytes]
"""Contents, by path from the course folder."""


@dataclass
class Report:
    changed: int = 0
    kept: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)


def manifest(fresh: Files) -> Files:
    digests = {name: _digest(content) for name, content in fresh.items()}
    return {MANIFEST: json.dumps({"format": FORMAT, "files": digests}, indent=1).encode()}


def write_course(folder: Path) -> None:
    fresh = {f"modules/{name}": content for name, content in learner_files().items()}
    write_files(folder, fresh | manifest(fresh))


def is_new_to(folder: Path, name: str) -> bool:
    """Whether the installed package has a file that this course folder was never given."""
    return not (folder / "src/workshop").is_dir() and name not in _read_manifest(folder)


def update_installed(folder: Path, fresh: Files, backed_up: Callable[[Path], None]) -> Report:
    """Bring a course folder up to the installed package's version."""
    before = _read_manifest(folder)
    current = {name: read_if_there(folder / name) for name in fresh}
    new = {
        name: content
        for name, content in fresh.items()
        if current[name] != content
        and (current[name] is None or before.get(name) != _digest(content))
    }
    mine = {
        name: old for name in new if (old := current[name]) and _digest(old) != before.get(name)
    }
    _back_up(folder, mine, backed_up)
    report, merged = _merge(_under_new_names(folder, new) | mine, new)
    write_files(folder, new | merged | manifest(fresh))
    return report


def update_clone(folder: Path, backed_up: Callable[[Path], None]) -> Report:
    """Fast-forward a clone to its upstream branch."""
    _git(folder, "fetch", "--quiet")
    if not _git(folder, "rev-list", "HEAD..@{upstream}"):
        return Report()
    if _git(folder, "rev-list", "@{upstream}..HEAD"):
        raise WorkshopError(
            "This clone has commits of its own, so nothing was changed. Merge with git, or clone "
            "the course again and, in the new folder, run: workshop update --from THIS_FOLDER"
        )
    changed = _names(folder, "diff", "--no-renames", "HEAD", "@{upstream}")
    tracked = _names(folder, "ls-tree", "-r", "HEAD")
    edited = _names(folder, "diff", "--no-renames", "HEAD") | changed - tracked
    mine = {
        name: content
        for name in sorted(changed & edited)
        if _LEARNERS_FILE.match(name) and (content := read_if_there(folder / name)) is not None
    }
    _back_up(folder, mine, backed_up)
    try:
        for name in mine.keys() - tracked:
            (folder / name).unlink()
        originals = {name: _git(folder, "show", f"HEAD:{name}") for name in mine.keys() & tracked}
        write_files(folder, originals)
        _git(folder, "merge", "--ff-only", "--quiet", "@{upstream}")
    except BaseException:
        write_files(folder, mine)
        raise
    new = {name: found for name in changed if (found := read_if_there(folder / name)) is not None}
    # A file that the new version no longer has goes back where it was.
    write_files(folder, {name: mine[name] for name in mine.keys() - new.keys()})
    lessons = {name: mine[name] for name in mine if not re.search("solutions?/", name)}
    report, merged = _merge(_under_new_names(folder, new) | lessons, new)
    write_files(folder, merged)
    return Report(len(changed), report.kept, report.dropped)


def copy_work(
    source: Path, folder: Path, fresh: Files, backed_up: Callable[[Path], None]
) -> Report:
    """Bring the answers of another course folder into this one. That folder is only read."""
    if not (source / "modules").is_dir() or source.resolve() == folder.resolve():
        raise WorkshopError(f"{source} is not another course folder. It should hold modules/.")
    theirs = {name: old for name in fresh if (old := read_if_there(source / name))}
    report, merged = _merge(_under_new_names(source, fresh) | theirs, fresh)
    merged = {name: content for name, content in merged.items() if content != fresh[name]}
    here = {name: old for name in merged if (old := read_if_there(folder / name))}
    _back_up(
        folder, {n: old for n, old in here.items() if old not in (fresh[n], merged[n])}, backed_up
    )
    write_files(folder, merged)
    return Report(len(merged), report.kept, report.dropped)


def _merge(mine: Files, new: Files) -> tuple[Report, Files]:
    report, merged = Report(len(new)), {}
    for name in sorted(mine.keys() & new.keys()):
        result = carry_over(name, mine[name], new[name])
        merged[name] = result.content
        report.kept += result.kept
        report.dropped += result.dropped
    return report, merged


def _under_new_names(folder: Path, new: Files) -> Files:
    """Scripts that have been renamed since the learner solved them, each under its new name."""
    return {
        name: content
        for old, renamed in moved.EXERCISES.items()
        for name in new
        if Path(name).name == renamed
        and read_if_there(folder / name) in (None, new[name])
        and (content := read_if_there((folder / name).with_name(old)))
    }


def _back_up(folder: Path, files: Files, backed_up: Callable[[Path], None]) -> None:
    if files:
        # Without "modules/" in its paths, a backup cannot be mistaken for a course folder.
        copies = {name.removeprefix("modules/"): content for name, content in files.items()}
        backed_up(back_up(folder / "backups", copies))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_manifest(folder: Path) -> dict[str, str]:
    """Without one, as in a folder from the first release, any file may hold work."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        stored = json.loads((folder / MANIFEST).read_bytes())
        if stored["format"] > FORMAT:
            raise WorkshopError(
                "This course folder is newer than the package. Upgrade the package."
            )
        return dict(stored["files"])
    return {}


def _names(folder: Path, command: str, *args: str) -> set[str]:
    return set(_git(folder, command, "--name-only", "-z", *args).decode().split("\0")) - {""}


def _git(folder: Path, *args: str) -> bytes:
    try:
        result = subprocess.run(["git", *args], cwd=folder, capture_output=True)
    except FileNotFoundError:
        raise WorkshopError("Updating a clone needs git. Install it, then try again.") from None
    if result.returncode:
        said = " ".join(result.stderr.decode(errors="replace").split())
        raise WorkshopError(f"Your files are as they were, because `git {args[0]}` failed: {said}")
    return result.stdout
