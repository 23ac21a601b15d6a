from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import console
from workshop.cli.arguments import module_argument
from workshop.errors import WorkshopError
from workshop.paths import CAPSTONES, INSTALLED, SOLUTIONS


def build(
    module: Annotated[
        str | None,
        typer.Argument(metavar="[NN]", callback=module_argument, help="Run it even if unchanged."),
    ] = None,
    run_all: Annotated[bool, typer.Option("--all", help="Run every lesson again.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Only report what is stale.")] = False,
) -> None:
    """For authors: build the solutions' and the learners' notebooks from their sources."""
    if INSTALLED:
        raise WorkshopError("`workshop build` is for authors, and needs a clone of the course.")
    from workshop.course.build import build_lesson, is_current, stale_files
    from workshop.course.generate import capstone_files, learner_files
    from workshop.course.restore import differing, restore
    from workshop.exercises.catalogue import capstone_lessons, lessons

    def shown(lesson: Path) -> str:
        return lesson.relative_to(SOLUTIONS.parent).with_suffix(".ipynb").as_posix()

    out, modules = console(), SOLUTIONS.parent / "modules"
    sources = [*lessons(), *capstone_lessons()]
    stale = [lesson for lesson in sources if run_all and not check or not is_current(lesson)]
    if check:
        names = [shown(lesson) for lesson in stale]
        names += [f"modules/{name}" for name in stale_files(SOLUTIONS, modules)]
        names += [f"capstones/{name}" for name in differing(CAPSTONES, capstone_files())]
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
        out.print(f"Built {shown(lesson)}")
        return True

    named = [lesson for lesson in sources if module in (lesson.parent.name, lesson.stem)]
    with ThreadPoolExecutor(2) as pool:
        succeeded = list(pool.map(built, named if module else stale))
    for tree, files in [(modules, learner_files()), (CAPSTONES, capstone_files())]:
        wanted = {name: new for name, new in files.items() if name.startswith(module or "")}
        restore(tree, wanted, lambda backup: out.print(f"The replaced files are in {backup}"))
    for name in stale_files(SOLUTIONS, modules):
        out.print(f"modules/{name} has no source. Delete it if it is left over.")
    if not all(succeeded):
        raise typer.Exit(1)
