from typing import Annotated

import typer

from workshop.app.output import console
from workshop.errors import WorkshopError


def hint(
    exercise: Annotated[str, typer.Argument(help="Its name, as `workshop check` shows it.")],
    step: Annotated[int, typer.Argument(min=1, max=3, help="3 is the solution.")] = 1,
) -> None:
    """Show a hint for an exercise."""
    from workshop.exercises.catalogue import find_exercise
    from workshop.exercises.judge import hints_for

    hints = hints_for(find_exercise(exercise))
    if step > len(hints):
        raise WorkshopError(f"{exercise} is marked, so it has no solution to show.")
    title, text = hints[step - 1]
    out = console()
    out.print(title, style="bold")
    out.print(text)
    if step < len(hints):
        out.print(f"\nMore: workshop hint {exercise} {step + 1}", style="dim")
