"""Which files in a folder can be read, and with what."""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from knowledge_assistant.passages import Passage
from knowledge_assistant.paths import SAMPLE
from knowledge_assistant.reading import slack_export
from knowledge_assistant.reading.documents import FORMATS, read_document
from knowledge_assistant.services.github import issue_passage
from workshop.errors import describe

Reader = Callable[[Path], list[Passage]]

# Hidden files, Word's lock files, and folders that programs fill.
_PASSED_OVER = (".", "~$", "node_modules", "__pycache__", "__MACOSX")


def files_under(root: Path, skipped: dict[str, str], private: list[str]) -> Iterator[Path]:
    """Adds the folders that it cannot read to `skipped`, and private conversations to `private`."""
    if any(map(slack_export.is_private_conversation, root.parents)):
        private.append(str(root))
        return
    if root.is_file():
        yield root
        return
    for name, folders, names in os.walk(
        root, onerror=lambda e: skipped.update({e.filename: describe(e)})
    ):
        folder = Path(name)
        if slack_export.is_private_conversation(folder):
            private.append(name)
            folders.clear()  # its attachments are private too
            continue
        folders[:] = sorted(name for name in folders if not name.startswith(_PASSED_OVER))
        for link in filter(Path.is_symlink, (folder / name for name in folders)):
            skipped[str(link)] = f"it is a link. To read it, index {link.resolve()}"
        yield from (folder / n for n in sorted(names) if not n.startswith(_PASSED_OVER))


def reader_for(path: Path) -> Reader | None:
    if path.suffix.lower() in FORMATS:
        return read_document
    if slack_export.DAY_FILE.fullmatch(path.name) and slack_export.is_public(path.parent):
        return slack_export.read_slack_day
    if slack_export.is_slack_zip(path):
        return slack_export.read_slack_zip
    return _read_sample_issues if path == SAMPLE / "issues.json" else None


def _read_sample_issues(path: Path) -> list[Passage]:
    return [issue_passage(str(path), **issue) for issue in json.loads(path.read_bytes())]
