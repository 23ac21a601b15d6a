"""Finished runs, and their files."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from support_desk.step_view.redaction import secrets_in
from support_desk.step_view.run import Step
from workshop.errors import WorkshopError
from workshop.settings import read_settings

MAX_FILE_BYTES = 100_000_000

given_secrets: set[str] = set()
"""Tokens and keys that this process was given for a connection, and not through a setting."""


class Run:
    """A tree of steps. `original` is the run that it branched from, if `what_if` made it."""

    def __init__(self, root: Step, original: "Run | None" = None) -> None:
        self._root, self.original = root, original

    def __repr__(self) -> str:
        return f"<trace of {len(self.steps)} steps>"

    @property
    def root(self) -> Step:
        return self._root

    @property
    def steps(self) -> list[Step]:
        return list(self.root.walk())

    @property
    def tokens(self) -> int:
        return sum(step.tokens_in + step.tokens_out for step in self.steps)

    @property
    def about(self) -> dict[str, str]:
        """Labels and their texts, which the step view shows at its top. Add your own."""
        return self.root.details.setdefault("about", {})

    def save(self, path: Path | str) -> None:
        """Write the whole run as JSON or, to a name that ends in .html, as a page."""
        save_runs(path, [self])


def known_secrets() -> set[str]:
    return given_secrets | secrets_in(os.environ) | secrets_in(read_settings().from_file)


def roots_of(runs: Sequence[Run]) -> list[Step]:
    """Each run's root. A branch comes after its original, and gives that one's position."""
    listed: list[Run] = []

    def add(run: Run) -> None:
        if run not in listed:
            if run.original:
                add(run.original)
            listed.append(run)

    for run in runs:
        add(run)
    roots = [run.root for run in listed]
    for number, run in enumerate(listed):
        if run.original:
            what_if = run.root.details["what_if"] | {"of": listed.index(run.original)}
            roots[number] = replace(run.root, details=run.root.details | {"what_if": what_if})
    return roots


def save_runs(path: Path | str, runs: Sequence[Run] | Mapping[str, Run]) -> None:
    """Several runs in one file, where they share their prompts and schemas. A key is a name."""
    from support_desk.step_view import page, run_file

    if isinstance(runs, Mapping):
        runs = [Run(replace(run.root, name=name), run.original) for name, run in runs.items()]
    path, roots = Path(path), roots_of(runs)
    if path.suffix.lower() == ".html":
        text = page.page(page.view_data(roots, known_secrets()), path.stem)
    else:
        text = run_file.dumps(roots, known_secrets())
    # A full disk must not cost the user the file that was there before.
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="\n")
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise WorkshopError(f"{path} cannot be written: {error.strerror}.") from None


def load_runs(path: Path | str) -> list[Run]:
    from support_desk.step_view import run_file

    path = Path(path)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise WorkshopError(f"{path.name} is over {MAX_FILE_BYTES // 10**6} MB, the limit.")
        roots = run_file.loads(path.read_bytes())
    except OSError as error:
        raise WorkshopError(f"{path} cannot be read: {error.strerror}.") from None
    except run_file.UnreadableRun as error:
        is_page = path.suffix.lower() == ".html"
        reason = "is a page. Open it in a browser." if is_page else error
        raise WorkshopError(f"{path.name} {reason}") from None
    runs: list[Run] = []
    for root in roots:
        if "about" in root.details:  # equal values are stored once, and this one may be added to
            root.details["about"] = dict(root.details["about"])
        position = root.details.get("what_if", {}).get("of")
        runs.append(Run(root, runs[position] if position in range(len(runs)) else None))
    return runs


def load_run(path: Path | str, name: str | None = None) -> Run:
    """The run of that name in a file. With no name, its last."""
    runs = load_runs(path)
    if named := [run for run in runs if name in (None, run.root.name)]:
        return named[-1]
    names = ", ".join(repr(run.root.name) for run in runs)
    raise WorkshopError(f"{Path(path).name} has no run called {name!r}, only {names}.")
