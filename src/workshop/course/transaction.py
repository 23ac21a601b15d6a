"""Changing many files of a course folder, all or nothing.

First every new file is written to a staging folder, and then a plan. Until the plan exists,
nothing else has changed. After that only renames and git's bookkeeping are left, and `finish`
can be run again and again until they are done.

In a clone the files include this package. Half of it may be of each version when `finish` runs,
so this module imports none of it except `errors` and `git`.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from workshop.course import git
from workshop.errors import WorkshopError

FORMAT = 1
STAGE = ".workshop/update"
_FILES, _PLAN = f"{STAGE}/files", f"{STAGE}/plan.json"


@dataclass(frozen=True)
class Plan:
    before: dict[str, str | None]
    """Each file to change, in order, with the digest that it had when the plan was made."""
    deleted: list[str]
    backup: str
    report: str
    commits: list[str] = field(default_factory=list)
    """In a clone, the commit before the update and the one after."""
    format: int = FORMAT


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.is_file() else None


def is_unfinished(folder: Path) -> bool:
    return (folder / _PLAN).exists()


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty folder for the new files. Unless `commit` is called, they are thrown away."""
    with _locked(folder):
        if is_unfinished(folder):
            raise WorkshopError("An update was interrupted. Run `workshop update` to finish it.")
        try:
            shutil.rmtree(folder / STAGE, ignore_errors=True)
            (folder / _FILES).mkdir(parents=True)
            yield folder.resolve() / _FILES
        except (OSError, WorkshopError) as error:
            raise WorkshopError(f"Nothing was changed. {error}") from error
        finally:
            if not is_unfinished(folder):
                shutil.rmtree(folder / STAGE, ignore_errors=True)


def commit(folder: Path, plan: Plan) -> None:
    """The point of no return. Call it last in the `staging` block, then call `finish`."""
    draft = folder / STAGE / "draft.json"
    draft.write_text(json.dumps(asdict(plan)), encoding="utf-8")
    for path in [*(folder / _FILES).rglob("*"), draft]:
        if path.is_file() and not path.is_symlink():
            with path.open("ab") as file:
                os.fsync(file.fileno())  # some file systems report a full disk only now
    os.replace(draft, folder / _PLAN)


def finish(folder: Path, say: Callable[[str], None]) -> None:
    """Carry out what is left of the committed plan, and give its report."""
    with _locked(folder):
        stored = json.loads((folder / _PLAN).read_bytes())
        if stored["format"] > FORMAT:
            raise WorkshopError("A newer version began this update. Upgrade the package.")
        try:
            # The plan outlives the report, so that a kill cannot lose the report either.
            say(_carry_out(folder, Plan(**stored)))
            (folder / _PLAN).unlink()
        except (OSError, WorkshopError) as error:
            raise WorkshopError(
                f"The update is not finished, and none of your work is lost. {error}\n"
                "Fix that, then run `workshop update` again."
            ) from error
        shutil.rmtree(folder / STAGE, ignore_errors=True)


def _carry_out(folder: Path, plan: Plan) -> str:
    if plan.commits and git.commit_of(folder, "HEAD") not in plan.commits:
        return (
            "An interrupted update was given up, because git has moved this clone since. "
            f"If it had replaced files of yours, they are in {plan.backup}"
        )
    later = folder / f"{plan.backup}_later"
    for name, before in plan.before.items():
        path, staged = folder / name, folder / _FILES / name
        deleting = name in plan.deleted and path.is_file()
        if not deleting and (name in plan.deleted or not os.path.lexists(staged)):
            continue  # an earlier run did this one
        if path.is_dir() or file_digest(path) not in (before, None, file_digest(staged)):
            _move(path, later / name)
        if deleting:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                os.removedirs(path.parent)
        else:
            _move(staged, path)
    if plan.commits:
        git.fast_forward(folder, *plan.commits)
    if saved := sorted(path.name for path in later.rglob("*") if path.is_file()):
        return (
            f"{plan.report}\nSaved after the update began, and so not carried over: "
            f'{", ".join(saved)}. To bring in their answers, run: workshop update --from "{later}"'
        )
    return plan.report


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.parent.stat().st_dev == target.parent.stat().st_dev:
        os.replace(source, target)
    else:  # a rename cannot cross to another disk, as when modules/ is a mounted volume
        os.replace(shutil.copy2(source, target.with_name(f".{target.name}.new")), target)
        source.unlink()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout  # slow, and every command imports this module

    (folder / STAGE).parent.mkdir(exist_ok=True)
    try:
        with FileLock(folder / f"{STAGE}.lock", timeout=0):
            yield
    except Timeout:
        raise WorkshopError("Another `workshop update` is running in this folder.") from None
