"""Publishing an instructor's clone to the class's repository, without its answers or its history."""

import tempfile
from pathlib import Path

from workshop.course.git import commit_of, git
from workshop.errors import WorkshopError

PRIVATE = "tests/private"
_BRANCH = "refs/heads/main"
_SUBJECT = "Hand out the course"


def hand_out(clone: Path, repository: str) -> bool:
    """Push what is committed, on top of the last hand-out. False if nothing has changed since."""
    if not (clone / ".git").exists():
        raise WorkshopError("`workshop hand-out` needs a git clone of the course.")
    tree, last = _public_tree(clone), _last_hand_out(clone, repository)
    if last and commit_of(clone, f"{last}^{{tree}}") == tree:
        return False
    parent = ["-p", last] if last else []
    commit = git(clone, "commit-tree", *parent, "-m", _SUBJECT, tree).decode().strip()
    git(clone, "push", "--quiet", "--no-follow-tags", "--", repository, f"{commit}:{_BRANCH}")
    return True


def _public_tree(clone: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        index = Path(scratch, "index")
        git(clone, "read-tree", "HEAD", index=index)
        git(clone, "rm", "-r", "--cached", "--force", "--ignore-unmatch", PRIVATE, index=index)
        return git(clone, "write-tree", index=index).decode().strip()


def _last_hand_out(clone: Path, repository: str) -> str | None:
    """Any other commit there is somebody's work, or a fork's history with the answers in it."""
    branches = git(clone, "ls-remote", "--heads", "--", repository).decode().split()[1::2]
    if not branches:
        return None
    if branches == [_BRANCH]:
        git(clone, "fetch", "--quiet", "--no-tags", "--", repository, _BRANCH)
        subjects = git(clone, "log", "--format=%s", "FETCH_HEAD", "--").decode(errors="replace")
        if set(subjects.splitlines()) == {_SUBJECT}:
            return commit_of(clone, "FETCH_HEAD")
    raise WorkshopError(
        "That repository has branches or commits of its own, so nothing was pushed. "
        "Make an empty one for the class: not a fork, and with no README."
    )
