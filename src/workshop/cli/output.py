"""Where a command's words go."""

import json
from typing import Annotated, Any

import typer
from rich.console import Console

from workshop.errors import WorkshopError

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object on one line.")]


def console(as_json: bool = False) -> Console:
    """With `--json`, standard output is kept for the JSON. No text is read as markup."""
    return Console(stderr=as_json, markup=False, emoji=False, highlight=False, soft_wrap=True)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value), flush=True)


def module_argument(typed: str | None) -> str | None:
    from workshop.course.catalogue import find_module

    try:
        return None if typed is None else find_module(typed)
    except WorkshopError as error:
        raise typer.BadParameter(str(error)) from None
