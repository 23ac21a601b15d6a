"""Putting a learner's work into a new version of the same notebook or script."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import nbformat
from nbformat import NotebookNode

from workshop.course.generate import cell_id, notebook_bytes
from workshop.exercises.blanks import PLACEHOLDERS, is_released_blank

_DEFINED = re.compile(r"^(?:async def|def|class) (\w+)", re.M)
_MAX_CELLS = 500


@dataclass
class Merged:
    content: bytes
    kept: list[str] = field(default_factory=list)
    """The exercises whose answers are in `content`."""
    dropped: list[str] = field(default_factory=list)
    """Those whose answers are not, because the exercise changed or is gone."""


def carry_over(name: str, mine: bytes, new: bytes) -> Merged:
    """The new file, with each of the learner's answers that still fits its exercise."""
    file = PurePosixPath(name)
    try:
        if file.suffix == ".ipynb":
            return _notebook(file.stem, mine.decode("utf-8-sig"), new.decode())
        if file.suffix == ".py" and _has_placeholder(new.decode()):
            answer = mine.decode("utf-8-sig")
            if is_released_blank(answer) or not _is_started(answer, new.decode()):
                return Merged(new)
            fits = _fits(answer, new.decode())
            return Merged(mine, kept=[file.name]) if fits else Merged(new, dropped=[file.name])
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        return Merged(new, dropped=[f"{file.name}, which cannot be read"])
    return Merged(new)


def _notebook(stem: str, mine: str, new: str) -> Merged:
    old, fresh = nbformat.reads(mine, 4), nbformat.reads(new, 4)
    generated = {cell_id(f"{stem}.md", number) for number in range(_MAX_CELLS)}
    # If an editor gave every cell a new id, the learner's own cells cannot be told apart.
    ids_kept = any(cell.get("id") in generated for cell in old.cells)
    exercises = {_names(cell)[0]: cell for cell in fresh.cells if _is_exercise(cell)}
    unchanged = {cell.source: cell.id for cell in reversed(fresh.cells)}
    merged, anchor = Merged(b""), None
    added: dict[str | None, list[NotebookNode]] = {}
    for cell in old.cells:
        own = ids_kept and cell.get("id") not in generated
        # The learner may have put helpers above the answer, in the same cell.
        name = next((name for name in _names(cell) if name in exercises), None)
        if name and (_is_exercise(cell) or not own):
            exercise = exercises.pop(name)
            anchor = exercise.id
            if not _is_started(cell.source, exercise.source):
                continue
            fits = _fits(cell.source, exercise.source)
            exercise.source = cell.source if fits else exercise.source
            (merged.kept if fits else merged.dropped).append(name)
        elif own:
            if cell.source.strip():
                added.setdefault(anchor, []).append(cell)
        elif _is_exercise(cell) and not _has_placeholder(cell.source):
            merged.dropped += _names(cell)[-1:]
        else:
            anchor = unchanged.get(cell.source, anchor)
    cells = added.get(None, [])
    for cell in fresh.cells:
        cells += [cell, *added.get(cell.id, [])]
    fresh.cells = cells
    merged.content = notebook_bytes(fresh)
    return merged


def _is_exercise(cell: NotebookNode) -> bool:
    return "exercise" in cell.get("metadata", {}).get("tags", [])


def _names(cell: NotebookNode) -> list[str]:
    return _DEFINED.findall(cell.source) if cell.cell_type == "code" else []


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
