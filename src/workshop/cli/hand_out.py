from pathlib import Path
from typing import Annotated

import typer

from workshop.app.output import say
from workshop.paths import course_folder


def hand_out(
    repository: Annotated[str, typer.Argument(help="The class's own git repository.")],
) -> None:
    """Push your commits to the class's repository, without tests/private or the history."""
    from workshop.classroom import hand_out as publishing

    if Path(repository).exists():  # git runs in the course folder, which may not be this one
        repository = str(Path(repository).resolve())
    if publishing.hand_out(course_folder(), repository):
        say("Pushed. Learners clone that repository, or take this version with `workshop update`.")
    else:
        say("The class has this version already. Commit your changes first.")
