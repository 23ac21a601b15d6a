import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import say
from workshop.cli.arguments import TrackOption


def grade(
    folder: Annotated[Path, typer.Argument(metavar="DIR", exists=True, file_okay=False)],
    track: TrackOption = None,
    seconds: Annotated[int, typer.Option(min=1, help="The time limit for each hand-in.")] = 900,
    megabytes: Annotated[int, typer.Option(min=1, help="The memory limit for each.")] = 4000,
    jobs: Annotated[int, typer.Option(min=1, help="How many to check at once.")] = 1,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Save the CSV there.")
    ] = None,
) -> None:
    """Check each hand-in inside DIR, and print a CSV. This RUNS the learners' code."""
    from workshop.app.spreadsheet import as_csv
    from workshop.classroom.grading import Grader
    from workshop.classroom.hand_ins import hand_ins
    from workshop.classroom.tracks import Track, current_track, whole_course
    from workshop.exercises.catalogue import ASSIGNMENT

    found, graded = hand_ins(folder), current_track(track)
    if graded == whole_course():
        graded = Track(graded.title, (*graded.lessons, ASSIGNMENT))
    grader = Grader(graded, seconds, megabytes)
    say("This runs the learners' code with your permissions. It is not a sandbox.", as_json=True)
    rows = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for row in pool.map(grader.grade, found):
                rows.append(row)
                done = f"{len(rows)}/{len(found)} {row['name']}: {row['passed']} passed."
                say(f"{done} {row['note']}".strip(), as_json=True)
        finally:
            grader.stopping.set()
    if output:  # Windows PowerShell's > would encode it again, and spoil the names
        try:
            output.write_bytes(as_csv(rows))
            return
        except OSError as error:  # as when Excel has it open
            say(f"{output} cannot be written ({error.strerror}), so here it is.", as_json=True)
    sys.stdout.buffer.write(as_csv(rows))
    if output:
        raise typer.Exit(1)
