"""Copying one hand-in's work into an empty course folder."""

import io
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO

from workshop.classroom.hand_ins import HandIn, course_file_in, is_hidden
from workshop.course.generate import capstone_files, learner_files
from workshop.course.renamed import copies_of
from workshop.errors import WorkshopError, describe
from workshop.exercises.catalogue import all_exercises, all_lessons, defined_names, notebook_path

MAX_BYTES = 200_000_000
MAX_FILES = 5000

_WORK = re.compile(r"modules/|capstones/[^/]+/lesson/")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)  # the last, for a password


@dataclass(frozen=True)
class _File:
    name: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]


def unpack(hand_in: HandIn, course: Path) -> list[str]:
    """What was not handed in is left blank, as the course gave it. Returns notes for the marker."""
    with ExitStack() as archives:
        copier = _Copier(course, archives)
        try:
            for path in hand_in.paths:
                copier.add(list(_files_in(path)))
        except _ZIP_ERRORS as error:
            raise WorkshopError(f"Not checked: its ZIP cannot be read. {describe(error)}") from None
    if not copier.sources:
        raise WorkshopError("Not checked: it has no notebook or script of the course.")
    names = {PurePosixPath(name).name for name in _blank_course()}
    for name, content in _blank_course().items():
        path = course / name
        if not (path.exists() or path.suffix == ".ipynb" and copies_of(path, content, names)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return copier.notes


@cache
def _blank_course() -> dict[str, bytes]:
    trees = {"modules": learner_files(), "capstones": capstone_files()}
    return {f"{tree}/{name}": new for tree, files in trees.items() for name, new in files.items()}


def _files_in(source: Path) -> Iterator[_File]:
    """No link that leads outside: it could lead to another learner's answers."""
    found = [source] if source.is_file() else []
    for parent, folders, files in os.walk(source):
        folders[:] = [name for name in folders if not is_hidden(name)]
        found += [Path(parent, name) for name in files]
    for path in found:
        if path.is_file() and path.resolve().is_relative_to(source.resolve()):
            name = PurePosixPath(path.relative_to(source.parent).as_posix())
            yield _File(name, path.stat().st_size, partial(io.FileIO, path))


class _Copier:
    def __init__(self, course: Path, archives: ExitStack) -> None:
        self._course, self._archives = course, archives
        self._bytes = self._count = 0
        self.notes: list[str] = []
        self.sources: dict[str, PurePosixPath] = {}
        """Where each file that was copied came from."""

    def add(self, files: list[_File], zip_depth: int = 0) -> None:
        # By stem, so that "core_mcp (1).ipynb" comes after "core_mcp.ipynb", and replaces it.
        files = sorted(files, key=lambda file: (file.name.parent, file.name.stem))
        files = [file for file in files if not any(map(is_hidden, file.name.parts))]
        if root := _course_root(files):
            for file in files:
                name = file.name.as_posix().removeprefix(root.removeprefix("./"))
                if _WORK.match(name):
                    self._copy(file, name)
            return
        for file in files:
            if file.name.suffix.lower() == ".zip" and zip_depth < 2:
                self.add(list(self._members(file)), zip_depth + 1)
            elif {".py", ".ipynb"} & set(map(str.lower, file.name.suffixes)):
                self._add_loose(file)

    def _members(self, file: _File) -> Iterator[_File]:
        self._count_towards_limit(file)
        archive = zipfile.ZipFile(self._archives.enter_context(file.open()))
        for member in archive.infolist():
            name = PurePosixPath(member.filename.replace("\\", "/"))  # as PowerShell writes them
            if name.is_absolute() or ".." in name.parts or re.search(r"(^|/).:", str(name)):
                raise WorkshopError("Not checked: its ZIP has a path that leads out of its folder.")
            if not member.filename.endswith(("/", "\\")):
                # zipfile never gives more than this size, so a false one cannot get past the limit.
                yield _File(name, member.file_size, partial(archive.open, member))

    def _add_loose(self, file: _File) -> None:
        in_module = f"modules/{file.name.parent.name}/{file.name.name}"
        self._count_towards_limit(file)
        if name := in_module if in_module in _blank_course() else _place_of(file):
            self._copy(file, name, counted=True)
        else:
            self.notes.append(f"{file.name.name} is none of the course's exercises.")

    def _copy(self, file: _File, name: str, counted: bool = False) -> None:
        if not counted:
            self._count_towards_limit(file)
        if name in self.sources:
            self.notes.append(f"{file.name} was checked in place of {self.sources[name]}.")
        self.sources[name] = file.name
        (target := self._course / name).parent.mkdir(parents=True, exist_ok=True)
        with file.open() as source, target.open("wb") as copy:
            shutil.copyfileobj(source, copy)

    def _count_towards_limit(self, file: _File) -> None:
        self._bytes, self._count = self._bytes + file.size, self._count + 1
        if self._bytes > MAX_BYTES or self._count > MAX_FILES:
            raise WorkshopError(
                f"Not checked: it is over {MAX_BYTES // 10**6} MB, or {MAX_FILES} files."
            )


def _course_root(files: list[_File]) -> str | None:
    """What stands before `modules/` in the files' paths, if they are a course folder."""
    found = (re.match(r"(.*?/)modules/(?:\d\d_|assignment/)", f"./{file.name}") for file in files)
    roots = {match[1] for match in found if match}
    if len(roots) > 1:
        raise WorkshopError(f"Not checked: it holds {len(roots)} course folders.")
    return roots.pop() if roots else None


def _place_of(file: _File) -> str | None:
    """A loose file's path in a course folder, by its name or else by what it holds."""
    exercises = all_exercises().values()
    is_notebook = ".ipynb" in file.name.name.lower()
    if is_notebook:
        places = {lesson.stem: notebook_path(lesson) for lesson in all_lessons()}
    else:
        places = {e.id.removesuffix(".py"): f"{e.tree}/{e.file}" for e in exercises if e.is_script}
    if (named := course_file_in(file.name.name)) and named[1].lower() in places:
        return places[named[1].lower()]
    with file.open() as source:
        text = source.read().decode(errors="replace")
    if is_notebook:
        checked = set(re.findall(r"\bcheck\(\W*([\w.]+)", text))
        found = {notebook_path(e.lesson) for e in exercises if e.id in checked}
    else:
        defined = set(defined_names(text))
        scripts = {e: set(defined_names(e.solution)) for e in exercises if e.is_script}
        found = {f"{e.tree}/{e.file}" for e, names in scripts.items() if names and names <= defined}
    return found.pop() if len(found) == 1 else None
