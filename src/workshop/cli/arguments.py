"""The argument that names a module."""

import typer

from workshop.errors import WorkshopError


def module_argument(typed: str | None) -> str | None:
    from workshop.exercises.catalogue import find_module

    try:
        return None if typed is None else find_module(typed)
    except WorkshopError as error:
        raise typer.BadParameter(str(error)) from None
