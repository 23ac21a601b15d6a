from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from workshop.cli.output import console, module_argument
from workshop.errors import WorkshopError
from workshop.paths import INSTALLED, SOLUTIONS


def build(
    module: Annotated[
        str | None,
        typer.Argument(metavar="[NN]", callback=module_argument, help="Run it even if unchanged."),
    ] = None,
    run_all: Annotated[bool, typer.Option("--all", help="Run every lesson again.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Only report what is stale.")] = False,
) -> None:
    """For authors: build the notebooks and modules/ from the sources in solutions/."""
    if INSTALLED:
        raise WorkshopError("`workshop build` is for authors, and needs a clone of the course.")
    from workshop.course.build import build_lesson, is_current, stale_files
    from workshop.course.catalogue import lessons
    from workshop.course.generate import learner_files
    from workshop.course.restore import restore

    out, modules = console(), SOLUTIONS.parent / "modules"
    stale = [lesson for lesson in lessons() if run_all and not check or not is_current(lesson)]
    if check:
        names = [f"solutions/{path.relative_to(SOLUTIONS).with_suffix('.ipynb')}" for path in stale]
        names += [f"modules/{name}" for name in stale_files(SOLUTIONS, modules)]
        if names:
            raise WorkshopError("Out of date; run `workshop build`:\n  " + "\n  ".join(names))
        out.print("The notebooks and modules/ match their sources.")
        return

    def built(lesson: Path) -> bool:
        try:
            build_lesson(lesson)
        except WorkshopError as error:
            out.print(str(error), style="red")
            return False
        out.print(f"Built {lesson.relative_to(SOLUTIONS).with_suffix('.ipynb')}")
        return True

    chosen = [lesson for lesson in lessons() if lesson.parent.name == module] if module else stale
    with ThreadPoolExecutor(2) as pool:
        succeeded = list(pool.map(built, chosen))
    if backup := restore(modules, learner_files()):
        out.print(f"The files replaced in modules/ are in {backup}")
    for name in stale_files(SOLUTIONS, modules):
        out.print(f"modules/{name} has no source. Delete it if it is left over.")
    if not all(succeeded):
        raise typer.Exit(1)
