"""Putting a learner's work into a new version of the same notebook or script."""

import ast
import hashlib
import re
import secrets
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import nbformat
from nbformat import NotebookNode

from workshop.course.generate import cell_id, notebook_bytes
from workshop.course.manifest import Original, cell_digest
from workshop.course.transaction import digest
from workshop.errors import quoted
from workshop.exercises.blanks import PLACEHOLDERS
from workshop.exercises.catalogue import defined_names

RENAMED_SCRIPTS = {"executor.py": "door.py"}
"""What a script was called in the first release."""

# That release wrote no manifest, so its unsolved scripts are known by these digests.
_FIRST_RELEASE_BLANKS = {
    "2bc9f96e5b0b",  # math_server.py
    "127e1b72a3e2",  # text_server.py
    "cc4ad037c4f2",  # notes_server.py
    "7f10016602bc",  # guide_server.py
    "4faf0cd8ecb6",  # door.py
    "81531199a5d5",  # text_agent.py
    "450b4f63f2db",  # orchestrator.py
    "41aa21f6c8d4",  # my_specialist.py
}
_ASSIGNED = re.compile(r"^(\w+) *=", re.M)
_MAX_CELLS = 500


@dataclass
class Merged:
    content: bytes
    kept: list[str] = field(default_factory=list)
    """The exercises whose answers are in `content`."""
    dropped: list[str] = field(default_factory=list)
    """Whatever is not in `content` and is, or may be, the learner's work."""
    unplaced: dict[str, str] = field(default_factory=dict)
    """The code of the dropped answers whose exercises have left this notebook, by name."""


def carry_over(name: str, mine: bytes, new: bytes, original: Original | None = None) -> Merged:
    """The new file, with each of the learner's answers that still fits its exercise."""
    file = PurePosixPath(name)
    if mine == new or original and digest(mine) == original.digest:
        return Merged(new)
    try:
        if file.suffix == ".ipynb":
            return _notebook(file, mine, new, original.cells if original else None)
        if file.suffix == ".py" and _has_placeholder(new.decode()):
            answer = mine.decode("utf-8-sig")
            words = " ".join(answer.split()).encode()
            if hashlib.sha1(words).hexdigest()[:12] in _FIRST_RELEASE_BLANKS:
                return Merged(new)
            if _is_started(answer, new.decode()):
                fits = _fits(answer, new.decode())
                return Merged(mine, kept=[file.name]) if fits else Merged(new, dropped=[file.name])
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        return Merged(new, dropped=[f"{file.name}, which cannot be read"])
    return Merged(new, dropped=[f"{'your' if original else 'any'} edits to {name}"])


def with_moved_answers(content: bytes, answers: dict[str, str]) -> Merged:
    """The notebook, with those of the answers that belong to one of its unsolved exercises."""
    notebook, kept = nbformat.reads(content.decode(), 4), []
    for cell in notebook.cells:
        if _is_exercise(cell) and _has_placeholder(cell.source):
            answer = answers.get(name := _names(cell)[0])
            if answer and _fits(answer, cell.source):
                cell.source = answer
                kept.append(name)
    return Merged(notebook_bytes(notebook), kept)


def _notebook(file: PurePosixPath, mine: bytes, new: bytes, known: list[str] | None) -> Merged:
    """`known` holds the digests of the cells that the learner was given, if those are on record."""
    old, fresh = nbformat.reads(mine.decode("utf-8-sig"), 4), nbformat.reads(new.decode(), 4)
    own = _own_cells(file.stem, old, fresh, known)
    exercises = {_names(cell)[0]: cell for cell in fresh.cells if _is_exercise(cell)}
    unchanged = {cell.source.strip(): cell.id for cell in reversed(fresh.cells)}
    merged, anchor, left_out = Merged(new), None, []
    added: dict[str | None, list[NotebookNode]] = {}
    for number, cell in enumerate(old.cells):
        source = cell.source.strip()
        # The learner may have put helpers above the answer, in the same cell.
        name = next((name for name in _names(cell) if name in exercises), None)
        if not source or source in unchanged or cell_digest(source) in (known or ()):
            anchor = exercises[name].id if name else unchanged.get(source, anchor)
        elif name and (_is_exercise(cell) or number not in own):
            anchor = (exercise := exercises.pop(name)).id
            if not _is_started(cell.source, exercise.source):
                left_out.append(cell)
            elif _fits(cell.source, exercise.source):
                exercise.source = cell.source
                merged.kept.append(name)
            else:
                merged.dropped.append(name)
        elif number in own:
            cell.id = secrets.token_hex(8) if "id" not in cell else cell.id
            added.setdefault(anchor, []).append(cell)
        elif _is_exercise(cell) and _names(cell) and not _has_placeholder(source):
            merged.dropped.append(_names(cell)[-1])
            merged.unplaced[_names(cell)[-1]] = cell.source
        else:
            left_out.append(cell)
    if left_out:
        starts = ", ".join(quoted(c.source.strip().partition("\n")[0], 40) for c in left_out)
        whose = "that you edited" if known else "that differ from the new version, and may be yours"
        merged.dropped.append(f"in {file.name}, cells {whose}: {starts}")
    if merged.kept or added:
        cells = added.get(None, [])
        for cell in fresh.cells:
            cells += [cell, *added.get(cell.id, [])]
        fresh.cells = cells
        merged.content = notebook_bytes(fresh)
    return merged


def _own_cells(
    stem: str, old: NotebookNode, fresh: NotebookNode, known: list[str] | None
) -> set[int]:
    """The positions of the cells that are the learner's own, unless their text is the course's."""
    generated = {cell_id(f"{stem}.md", number) for number in range(_MAX_CELLS)}
    if any(cell.get("id") in generated for cell in old.cells):
        return {n for n, cell in enumerate(old.cells) if cell.get("id") not in generated}
    # An editor has dropped or replaced every id, and perhaps the tags too.
    exercises = {_names(cell)[0] for cell in fresh.cells if _is_exercise(cell)}
    answers = {n for n, cell in enumerate(old.cells) if exercises.intersection(_names(cell))}
    others = set(range(len(old.cells))) - answers
    if known:
        return others
    # With no record either, only a helper that an answer uses is surely not an old lesson cell.
    used = {word for n in answers for word in re.findall(r"\w+", old.cells[n].source)}
    missing = used - {name for cell in fresh.cells for name in _globals(cell)}
    return {n for n in others if missing.intersection(_globals(old.cells[n]))}


def _globals(cell: NotebookNode) -> list[str]:
    return _names(cell) + (_ASSIGNED.findall(cell.source) if cell.cell_type == "code" else [])


def _is_exercise(cell: NotebookNode) -> bool:
    return "exercise" in cell.get("metadata", {}).get("tags", [])


def _names(cell: NotebookNode) -> list[str]:
    return defined_names(cell.source) if cell.cell_type == "code" else []


def _has_placeholder(code: str) -> bool:
    return any(placeholder in code for placeholder in PLACEHOLDERS)


def _is_started(answer: str, blank: str) -> bool:
    """An unsolved exercise may differ from the new one too, in its docstrings and comments."""
    if answer.count("NotImplementedError") < blank.count("NotImplementedError"):
        return True
    try:
        return bool(_statements(answer) - _statements(blank))
    except SyntaxError:
        return True


def _statements(code: str) -> set[str]:
    """The simple statements, without imports and docstrings."""
    return {
        ast.unparse(node)
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.stmt)
        and not hasattr(node, "body")
        and not isinstance(node, ast.Import | ast.ImportFrom)
        and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    }


def _fits(answer: str, blank: str) -> bool:
    """Whether the answer has each function that is left to write, with the same parameters."""
    try:
        return _signatures(blank, only_blank=True) <= _signatures(answer)
    except SyntaxError:  # work in progress
        return True


def _signatures(code: str, only_blank: bool = False) -> set[tuple[type, str, tuple[str, ...]]]:
    return {
        (type(node), node.name, tuple(a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg)))
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and (not only_blank or "NotImplementedError" in ast.unparse(node))
    }
