from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import console
from workshop.cli.arguments import module_argument
from workshop.paths import capstone_names, course_folder


def reset(module: Annotated[str, typer.Argument(metavar="NN", callback=module_argument)]) -> None:
    """Back up your work on a module, then restore its exercises."""
    from workshop.course.generate import capstone_files, learner_files
    from workshop.course.restore import how_to_open, restore
    from workshop.exercises.catalogue import all_exercises
    from workshop.exercises.reporting import record
    from workshop.exercises.verdict import Verdict

    def backed_up(backup: Path) -> None:
        out.print(f"Your work is in {backup}\n{how_to_open(backup)}")

    out = console()
    if module in capstone_names():
        tree, folder, fresh = "capstones", f"{module}/lesson", capstone_files()
    else:
        tree, folder, fresh = "modules", module, learner_files()
    files = {name: new for name, new in fresh.items() if name.startswith(f"{folder}/")}
    restore(course_folder() / tree, files, backed_up)
    record([Verdict(e.id, "todo") for e in all_exercises().values() if e.module == module])
    out.print(f"{tree}/{folder} is as new.")
    out.print("If a notebook is open in JupyterLab, choose File > Reload Notebook from Disk.")
