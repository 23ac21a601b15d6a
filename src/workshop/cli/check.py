from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

from workshop.app.output import JsonOption, console, print_json
from workshop.cli.arguments import TrackOption, module_argument
from workshop.paths import course_folder

_STYLES = {"passed": "green", "failed": "red", "todo": "dim"}


def check(
    typed: Annotated[list[str] | None, typer.Argument(metavar="[NN]...")] = None,
    solutions: Annotated[bool, typer.Option("--solutions", help="Check the solutions.")] = False,
    track: TrackOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run your saved notebooks on the practice model, and show how far you are."""
    from workshop.classroom.tracks import current_track
    from workshop.course.progress import check_notebook, passed_since_saving
    from workshop.exercises.capstones import require_capstone
    from workshop.exercises.catalogue import Exercise, all_exercises
    from workshop.exercises.reporting import record
    from workshop.exercises.verdict import MARKS, Verdict

    def own(group: list[Exercise]) -> Path:
        return course_folder() / group[0].tree / group[0].notebook

    def run(group: list[Exercise]) -> list[Verdict]:
        built = group[0].lesson.with_suffix(".ipynb")
        saved_at = own(group).stat().st_mtime if own(group).exists() else None
        found = check_notebook(built if solutions else own(group), group)
        if not solutions:
            # A script is always checked as it is saved. An open notebook can be ahead of its file.
            scripts = {exercise.id for exercise in group if exercise.is_script}
            record([verdict for verdict in found if verdict.id in scripts])
            record([verdict for verdict in found if verdict.id not in scripts], saved_at)
        return found

    out = console(as_json)
    modules = {module_argument(name) for name in typed or []}
    chosen = current_track(track).exercises
    if modules:  # a module that the track leaves out can still be asked for by name
        modules_outside = modules - {exercise.module for exercise in chosen}
        chosen = [exercise for exercise in chosen if exercise.module in modules]
        chosen += [e for e in all_exercises().values() if e.module in modules_outside]
    for capstone in {exercise.module for exercise in chosen if exercise.in_capstone}:
        require_capstone(capstone)
    notebooks = [list(group) for _, group in groupby(chosen, lambda exercise: exercise.notebook)]
    verdicts = []
    with ThreadPoolExecutor(2) as pool, out.status("Running the notebooks"):
        results = pool.map(run, notebooks)
        for group, found in zip(notebooks, results, strict=True):
            out.print(group[0].notebook, style="bold")
            for verdict in found:
                out.print(f"  {MARKS[verdict.status]} {verdict.id}", style=_STYLES[verdict.status])
                if verdict.status == "failed":
                    out.print(indent(verdict.message, "      "))
            if found[0].status == "todo" and found[0].message and not own(group).exists():
                out.print(f"  {found[0].message}", style="dim")
            verdicts += found
    pairs = list(zip(chosen, verdicts, strict=True))
    left = [exercise for exercise, verdict in pairs if verdict.status != "passed"]
    out.print(f"\n{len(chosen) - len(left)} of {len(chosen)} exercises passed.")
    if unsaved := [] if solutions else passed_since_saving(left):
        out.print(f"Passed in a notebook that was not saved since: {', '.join(unsaved)}. Save it.")
    if left:
        # What they have begun comes before what they skipped.
        first = next((e for e, verdict in pairs if verdict.status == "failed"), left[0])
        out.print(f"Next: {first.id}, in {first.tree}/{first.file}")
        out.print(f"Stuck? workshop hint {first.id}")
    if as_json:
        rows = [
            {"id": e.id, "module": e.number, "file": e.file}
            | {"status": v.status, "message": v.message, "points": v.points}
            for e, v in pairs
        ]
        print_json({"exercises": rows})
    if any(verdict.status == "failed" for verdict in verdicts):
        raise typer.Exit(1)
