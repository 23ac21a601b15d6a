from typing import Annotated

import typer

from workshop.app.output import say


def join(
    url: Annotated[str, typer.Argument(help="The join address that your instructor shows.")],
    name: Annotated[str, typer.Option(help="What your instructor will see.")],
) -> None:
    """Report each check's status and kind of mistake to a class board; never code, values or keys."""
    from workshop.classroom import joining

    say(joining.join(url, name))
    say("To stop: workshop leave")


def leave() -> None:
    """Stop reporting to the class board."""
    from workshop.classroom import joining

    say(joining.leave())
