"""A command's output, and the options that commands share."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

if TYPE_CHECKING:  # Rich is slow to import, and `--json` does not need it
    from rich.console import Console

T = TypeVar("T")

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object on one line.")]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="Default: any free port.")]
PagePortOption = Annotated[
    int,
    typer.Option(min=0, max=65535, help="Default: the app's usual port, or any if that is taken."),
]


def console(as_json: bool = False) -> "Console":
    """With `--json`, standard output is kept for the JSON. No text is read as markup."""
    from rich.console import Console

    return Console(stderr=as_json, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(text: str, as_json: bool = False, style: str | None = None) -> None:
    """Print text from a document or a model, without any terminal control codes in it."""
    console(as_json).print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text), style=style)


def progress(items: Sequence[T], label: str) -> Iterator[T]:
    """Yields the items, with a bar on standard error if that is a terminal."""
    from tqdm import tqdm

    yield from tqdm(items, desc=label, disable=None)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value), flush=True)
