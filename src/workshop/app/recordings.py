"""`--recorded`: an app plays a real model's replies to its sample questions."""

import os
from typing import Annotated

import typer

from workshop.notices import notice
from workshop.settings import RECORDED, home

RecordedOption = Annotated[
    bool, typer.Option("--recorded", help="Play a real model's replies to the sample questions.")
]


def use_recordings() -> None:
    """Switch this process, and those that it starts, to the course's recordings."""
    from workshop.models.factory import model_name  # slow to import, and `--help` needs none of it

    # A home of its own, since the recorded replies fit the sample data and not the user's.
    os.environ.update(WORKSHOP_MODEL=RECORDED, WORKSHOP_HOME=str(home(RECORDED)))
    notice(f"Playing recorded replies of {model_name()}. Only the sample questions have one.")
