from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import say
from workshop.errors import WorkshopError
from workshop.paths import course_folder

Source = Annotated[
    Path | None,
    typer.Option("--from", metavar="DIR", help="Fetch nothing; bring in that folder's answers."),
]


def update(source: Source = None) -> None:
    """Take a new version of the course, and keep your work."""
    # All imported now, because updating a clone replaces the package's own files.
    from workshop.course import transaction
    from workshop.course.generate import capstone_files, learner_files
    from workshop.course.update import copy_work, update_clone, update_installed

    def under(tree: str, files: dict[str, bytes]) -> dict[str, bytes]:
        return {f"{tree}/{name}": content for name, content in files.items()}

    folder = course_folder()
    if not (folder / "modules").is_dir():
        raise WorkshopError("There is no course here. Go to the folder that holds modules/.")
    has_source_code = (folder / "src/workshop").is_dir()
    if source:
        capstones = under("capstones", capstone_files()) if has_source_code else {}
        copy_work(source, folder, under("modules", learner_files()) | capstones)
    elif transaction.is_unfinished(folder):
        say("Finishing the update that was interrupted.")
    elif not has_source_code:
        update_installed(folder, under("modules", learner_files()))
    elif (folder / ".git").exists():
        update_clone(folder)
    else:
        raise WorkshopError(
            "This folder is not a git clone. Download the new version and, in its folder, "
            f'run: workshop update --from "{folder}"'
        )
    transaction.finish(folder, say)
