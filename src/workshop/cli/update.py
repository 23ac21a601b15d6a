from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import console
from workshop.errors import WorkshopError
from workshop.paths import course_folder

Source = Annotated[
    Path | None,
    typer.Option("--from", metavar="DIR", help="Fetch nothing; bring in that folder's answers."),
]


def update(source: Source = None) -> None:
    """Take a new version of the course, and keep your work."""
    # All imported now, because updating a clone replaces the package's own files.
    from workshop.course import update as updating
    from workshop.course.generate import capstone_files, learner_files
    from workshop.course.restore import how_to_open

    folder, out = course_folder(), console()
    if not (folder / "modules").is_dir():
        raise WorkshopError("There is no course here. Go to the folder that holds modules/.")

    def backed_up(backup: Path) -> None:
        out.print(f"Your files, as they were, are in {backup}\n{how_to_open(backup)}")

    has_source_code = (folder / "src/workshop").is_dir()
    if has_source_code and not source:
        if not (folder / ".git").exists():
            raise WorkshopError(
                "This folder is not a git clone. Download the new version and, in its folder, "
                f'run: workshop update --from "{folder}"'
            )
        report = updating.update_clone(folder, backed_up)
        advice = "If you installed with pip, run: pip install -c constraints.txt -e ."
    else:
        fresh = {f"modules/{name}": content for name, content in learner_files().items()}
        if source:
            capstones = capstone_files() if has_source_code else {}
            fresh |= {f"capstones/{name}": content for name, content in capstones.items()}
            report = updating.copy_work(source, folder, fresh, backed_up)
            advice = f"Your .env, your notes and any files that you added are still in {source}."
        else:
            report = updating.update_installed(folder, fresh, backed_up)
            advice = "" if report.changed else "For a newer version, upgrade the package first."
    out.print(f"{report.changed} file(s) updated." if report.changed else "Nothing to update.")
    if report.kept:
        out.print(f"Your answers were kept for: {', '.join(report.kept)}.")
    if report.dropped:
        where = source or "the backup"
        out.print(f"These changed or could not be kept; your answers are in {where}:")
        out.print(f"  {', '.join(report.dropped)}")
    if report.changed:
        out.print(
            "For each open notebook, choose File > Reload Notebook from Disk, and restart its kernel."
        )
        out.print("`workshop check` tests your answers against this version.")
    if advice and (report.changed or not has_source_code):
        out.print(advice)
