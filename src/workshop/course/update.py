"""Planning an update: the new files, with the learner's work in them, and a backup.

Each of the three ways in commits one plan, which `transaction.finish` then carries out.
"""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from workshop.course import git, transaction
from workshop.course.carry_over import RENAMED_SCRIPTS, carry_over, with_moved_answers
from workshop.course.manifest import MANIFEST, Original, manifest, read_manifest
from workshop.course.renamed import copies_of
from workshop.course.restore import Files, backup_name, how_to_open, read_if_there, write_files
from workshop.course.transaction import Plan, digest, file_digest, staging
from workshop.errors import WorkshopError

# In a clone, a learner edits these, and running any other notebook changes its outputs.
_LEARNERS_FILE = re.compile(r"modules/|capstones/[^/]+/lesson/|.*\.ipynb$")
_SOLUTION = re.compile(r"solutions/|capstones/[^/]+/solution/")


@dataclass
class Update:
    files: Files = field(default_factory=dict)
    """What to write, by path from the course folder."""
    replaced: Files = field(default_factory=dict)
    """The learner's files that those replace, which go into the backup."""
    changed: int = 0
    kept: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def update_installed(folder: Path, fresh: Files) -> Update:
    """Bring a course folder up to the installed package's version."""
    with staging(folder) as stage:
        originals = read_manifest(folder)
        written = {name: original.digest for name, original in originals.items()}
        current = {name: read_if_there(folder / name) for name in fresh.keys() | written.keys()}
        edited = {n: old for n, old in current.items() if old and digest(old) != written.get(n)}
        new = {
            name: content
            for name, content in fresh.items()
            if current[name] != content
            and (current[name] is None or written.get(name) != digest(content))
        }
        mine = {name: edited[name] for name in edited.keys() & new.keys()}
        update = _merge(folder.joinpath, mine, new, originals, set(current))
        update.notes += [_retired(name) for name in sorted(edited.keys() - fresh.keys())]
        update.files = new | update.files | manifest(fresh)
        update.replaced, update.changed = mine, len(new)
        if not new:
            update.notes.append("For a newer version, upgrade the package first.")
        _commit(folder, stage, update)
    return update


def update_clone(folder: Path) -> Update:
    """Fast-forward a clone to its upstream branch.

    `git merge` is not used: it rewrites files in place, so a full disk leaves them empty.
    """
    with staging(folder) as stage:
        git.git(folder, "fetch", "--quiet")
        head, target = git.commit_of(folder, "HEAD"), git.commit_of(folder, "@{upstream}")
        if not git.git(folder, "rev-list", f"{head}..{target}"):
            _commit(folder, stage, update := Update())
            return update
        if git.git(folder, "rev-list", f"{target}..{head}"):
            raise WorkshopError(
                "This clone has commits of its own. Merge with git, or clone the course again "
                "and, in the new folder, run: workshop update --from THIS_FOLDER"
            )
        changed = git.file_names(folder, "diff", "--no-renames", head, target)
        tracked, wanted = (git.file_names(folder, "ls-tree", "-r", c) for c in (head, target))
        git.export(folder, target, changed & wanted, stage)
        edited = git.file_names(folder, "diff", "--no-renames", head) & changed | changed - tracked
        mine = {
            name: content
            for name in sorted(edited)
            if (content := read_if_there(folder / name)) is not None
            and content != read_if_there(stage / name)
        }
        if in_the_way := [name for name in mine if not _LEARNERS_FILE.match(name)]:
            raise WorkshopError(
                f"You edited {', '.join(in_the_way)}, and so did the new version. "
                "Move your copy away, or use `git stash`, then try again."
            )
        new = {n: (stage / n).read_bytes() for n in changed & wanted if _LEARNERS_FILE.match(n)}
        originals = {
            name: Original.of(name, git.git(folder, "show", f"{head}:{name}"))
            for name in new.keys() & tracked
            if name in mine or not (folder / name).exists()
        }
        update = _merge(folder.joinpath, mine, new, originals, tracked | wanted)
        update.replaced = {name: mine[name] for name in mine.keys() & wanted}
        update.changed = len(changed)
        update.notes += [_retired(name) for name in sorted(mine.keys() - wanted)]
        if "pyproject.toml" in changed and sys.platform == "win32":
            update.notes.append(
                "Stop JupyterLab before your next `uv run`, which replaces workshop.exe."
            )
        update.notes.append("If you installed with pip, run: pip install -c constraints.txt -e .")
        deleted = changed - wanted - mine.keys()
        _commit(folder, stage, update, changed & wanted, deleted, [head, target])
    return update


def copy_work(source: Path, folder: Path, fresh: Files) -> Update:
    """Bring in the answers of another course folder, or of a backup. That folder is only read."""

    def theirs_at(name: str) -> Path:
        whole = source / name
        return whole if whole.parent.is_dir() else source / name.partition("/")[2]

    with staging(folder) as stage:
        has_lessons = any(theirs_at(name).parent.is_dir() for name in fresh if name.count("/") > 1)
        if not has_lessons or source.resolve() == folder.resolve():
            raise WorkshopError(f"{source} is not another course folder, nor a backup of one.")
        originals = read_manifest(source)
        theirs = {name: old for name in fresh if (old := read_if_there(theirs_at(name)))}
        update = _merge(theirs_at, theirs, fresh, originals, set(fresh))
        here = {name: read_if_there(folder / name) for name in update.files}
        update.files = {n: new for n, new in update.files.items() if new not in (fresh[n], here[n])}
        update.replaced = {n: old for n in update.files if (old := here[n]) and old != fresh[n]}
        update.changed = len(update.files)
        update.notes += [
            f"{name} was replaced. What it held before is in the backup."
            for name in update.replaced
        ]
        update.notes.append(f"Your .env, notes and any files that you added are still in {source}.")
        _commit(folder, stage, update, source=source)
    return update


def _merge(
    locate: Callable[[str], Path],
    mine: Files,
    new: Files,
    originals: dict[str, Original],
    course_files: set[str],
) -> Update:
    """The new files that get some of the learner's work. `locate` finds the learner's files."""
    update, course_names = Update(), {PurePosixPath(name).name for name in course_files}
    unplaced: dict[str, str] = {}
    for name in sorted(new):
        work, path = mine.get(name), locate(name)
        if name.endswith(".ipynb") and not _SOLUTION.match(name):
            copies = copies_of(path, new[name], course_names)
            if len(copies) == 1 and not path.exists():
                work = (renamed := copies.pop()).read_bytes()
                update.notes.append(f"You renamed {path.name} to {renamed.name}. Go on in {name}.")
            update.dropped += [f"{copy.name}, your copy of {path.name}" for copy in copies]
        elif path.name in RENAMED_SCRIPTS and read_if_there(path) in (None, new[name]):
            work = read_if_there(path.with_name(RENAMED_SCRIPTS[path.name]))
        if work is not None:
            merged = carry_over(name, work, new[name], originals.get(name))
            update.files[name] = merged.content
            update.kept += merged.kept
            update.dropped += merged.dropped
            unplaced |= merged.unplaced
    if unplaced:
        _place_moved_answers(update, new, unplaced)
    return update


def _place_moved_answers(update: Update, new: Files, answers: dict[str, str]) -> None:
    """An exercise that has left one notebook may be in another now."""
    for name in sorted(name for name in new if name.endswith(".ipynb")):
        merged = with_moved_answers(update.files.get(name, new[name]), answers)
        if merged.kept:
            update.files[name] = merged.content
            update.kept += merged.kept
            update.dropped = [item for item in update.dropped if item not in merged.kept]


def _retired(name: str) -> str:
    return f"{name} is no longer part of the course. Your copy stays where it is."


def _commit(
    folder: Path,
    stage: Path,
    update: Update,
    exported: set[str] | None = None,
    deleted: set[str] | None = None,
    commits: list[str] | None = None,
    source: Path | None = None,
) -> None:
    """`exported` names the files that git has put in `stage` already."""
    backup = f"backups/{backup_name()}"
    # Without "modules/" in its paths, a backup cannot be mistaken for a course folder.
    copies = {f"{backup}/{n.removeprefix('modules/')}": old for n, old in update.replaced.items()}
    if copies:
        (folder / "backups").mkdir(exist_ok=True)
    write_files(stage, copies | update.files)
    written = sorted({*update.files, *(exported or ())}, key=lambda name: (name == MANIFEST, name))
    gone = sorted(deleted or ())
    # Deletions come last, unless a file must make way for a folder or a folder for a file.
    blocking = [
        a for a in gone if any(a.startswith(f"{b}/") or b.startswith(f"{a}/") for b in written)
    ]
    before = {name: file_digest(folder / name) for name in [*copies, *blocking, *written, *gone]}
    before |= {name: digest(content) for name, content in update.replaced.items()}
    report = _report(update, folder / backup, source)
    transaction.commit(folder, Plan(before, gone, backup, report, commits or []))


def _report(update: Update, backup: Path, source: Path | None) -> str:
    lines = [f"{update.changed} file(s) updated." if update.changed else "Nothing to update."]
    if update.replaced:
        lines += [
            f"Your files as they were, with their outputs, are in {backup}",
            how_to_open(backup),
        ]
    if update.kept:
        lines.append(f"Your answers were kept for: {', '.join(update.kept)}.")
    if update.dropped:
        where = source or "the backup, or in your own copies"
        lines.append(f"These were not carried over. They are in {where}:")
        lines += [f"  {item}" for item in update.dropped]
    if update.changed:
        lines += [
            "For each open notebook, choose File > Reload Notebook from Disk, and restart its kernel.",
            "`workshop check` tests your answers against this version.",
        ]
    return "\n".join([*lines, *update.notes])
