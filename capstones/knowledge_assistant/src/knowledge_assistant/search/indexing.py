"""Bringing an index in line with a folder, and doing only the work that has changed."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from knowledge_assistant.passages import Passage, chunked
from knowledge_assistant.reading.files import Reader, files_under, reader_for
from knowledge_assistant.search.index import Index
from knowledge_assistant.search.migration import OUTDATED, UNCHECKED
from workshop import WorkshopError
from workshop.errors import describe
from workshop.notices import notice

MAX_FILE_BYTES = 50_000_000
MAX_TEXT_BYTES = 5_000_000
MAX_FILES = 50_000
PASSAGES_PER_COMMIT = 256

Progress = Callable[[list[Path]], Iterable[Path]]


@dataclass
class Report:
    indexed: int = 0
    unchanged: int = 0
    removed: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    """Each file or folder that could not be read, with the reason."""
    partly_read: dict[str, list[str]] = field(default_factory=dict)
    """Each file that was indexed without some of its parts, such as pictures."""
    private: list[str] = field(default_factory=list)
    """The folders of a Slack export that are not public channels, and were left out."""
    other_types: Counter[str] = field(default_factory=Counter)


def update(index: Index, root: Path, progress: Progress = iter) -> Report:
    """Index a folder or a file. Files that were indexed from elsewhere stay."""
    root, report = root.expanduser().resolve(), Report()
    if not root.exists():
        raise WorkshopError(f"There is no folder or file {root}.")
    readers = _readable_files(root, report)

    def deleted(path: Path) -> bool:
        if not path.is_relative_to(root) or path in readers:
            return False
        return not any(str(folder) in report.skipped for folder in path.parents)

    try:
        with FileLock(index.folder / "write.lock", timeout=60):
            _read_changed(index, readers, report, progress)
            report.removed = forget(index, deleted)
            if report.indexed or report.removed:
                index.tidy()
    except Timeout:
        raise WorkshopError("Another `index` is running. Wait for it to end.") from None
    return report


def read_outdated(index: Index) -> None:
    """Read again the files that an earlier version indexed."""
    digests = {Path(path): digest for path, (digest, _) in index.files().items()}
    due = (path for path in digests if digests[path] in (OUTDATED, UNCHECKED))
    if readers := {path: reader for path in due if (reader := reader_for(path))}:
        notice(f"Reading {len(readers)} file(s) again, which an earlier version indexed.")
        with FileLock(index.folder / "write.lock"):
            _read_changed(index, readers, report := Report())
            index.tidy()
        for path, reason in report.skipped.items():
            fate = "is left out of answers" if digests[Path(path)] == UNCHECKED else "is unchanged"
            notice(f"{path} {fate}, because {reason}.")


def forget(index: Index, unwanted: Callable[[Path], bool]) -> int:
    """Take files out of the index, and say how many there were."""
    paths = [path for path in index.files() if unwanted(Path(path))]
    if paths:
        index.replace(dict.fromkeys(paths, ""), [])
    return len(paths)


def _read_changed(
    index: Index, readers: dict[Path, Reader], report: Report, progress: Progress = iter
) -> None:
    known = index.files()
    digests: dict[str, str] = {}
    waiting: list[Passage] = []
    for path in progress(list(readers)):
        try:
            digest = _digest(path)
            if known.get(str(path)) in [(digest, True), (digest, index.embed is not None)]:
                report.unchanged += 1
                continue
            passages, unread = _passages(path, readers[path])
        except Exception as error:  # each format's parser has errors of its own
            # Its earlier passages stay: the file may only be open in another program.
            explained = isinstance(error, WorkshopError | OSError)
            guess = "" if explained else f"it is damaged, or no real {path.suffix} file. "
            report.skipped[str(path)] = guess + describe(error)[:200]
            continue
        if passages:
            report.indexed += 1
            report.partly_read |= {str(path): unread} if unread else {}
        elif path.suffix != ".json":  # a day on which people only joined a channel is no fault
            report.skipped[str(path)] = "; not read: ".join(["it has no text", *unread[:1]])
        if passages or str(path) in known:
            digests[str(path)] = digest
            waiting += passages
        if len(waiting) >= PASSAGES_PER_COMMIT:
            index.replace(digests, waiting)
            digests, waiting = {}, []
    if digests:
        index.replace(digests, waiting)


def _readable_files(root: Path, report: Report) -> dict[Path, Reader]:
    readers = {}
    for path in files_under(root, report.skipped, report.private):
        if reader := reader_for(path):
            readers[path] = reader
        elif path.suffix != ".json":
            report.other_types[path.suffix.lower() or "no extension"] += 1
        if len(readers) > MAX_FILES:
            raise WorkshopError(f"{root} has over {MAX_FILES:,} documents. Index a part of it.")
    return readers


def _digest(path: Path) -> str:
    if not path.is_file():
        raise WorkshopError("it is missing, a broken link, or no ordinary file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise WorkshopError(f"it is over {MAX_FILE_BYTES // 10**6} MB")
    str(path).encode()  # a name that is not valid Unicode cannot be stored
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _passages(path: Path, reader: Reader) -> tuple[list[Passage], list[str]]:
    """The file's passages, and the names of the parts that could not be read."""
    sections = reader(path)
    # Encoding also finds broken characters, which would otherwise fail a whole commit.
    if sum(len(section.searchable.encode()) for section in sections) > MAX_TEXT_BYTES:
        raise WorkshopError(f"it has over {MAX_TEXT_BYTES // 10**6} MB of text")
    return chunked(sections), [section.title for section in sections if not section.text]
