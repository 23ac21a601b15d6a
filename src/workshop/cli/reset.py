from typing import Annotated

import typer

from workshop.cli.output import console, module_argument
from workshop.paths import course_folder


def reset(module: Annotated[str, typer.Argument(metavar="NN", callback=module_argument)]) -> None:
    """Back up your work on a module, then restore its exercises."""
    from workshop.course.generate import learner_files
    from workshop.course.restore import restore

    files = {name: new for name, new in learner_files().items() if name.startswith(f"{module}/")}
    backup = restore(course_folder() / "modules", files)
    out = console()
    out.print(f"modules/{module} is as new.")
    if backup:
        out.print(f"Your work is in {backup}")
        out.print("If a notebook is open in JupyterLab, choose File > Reload Notebook from Disk.")
