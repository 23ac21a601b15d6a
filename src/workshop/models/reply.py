"""One turn of a model that runs in this process."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Call:
    """A request to run a tool. Arguments given as text are sent as they are, even if broken."""

    name: str
    args: dict[str, Any] | str


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: tuple[Call, ...] = ()
    refused: bool = False


def call(name: str, /, **args: Any) -> Call:
    """A tool call for a scripted reply: `call("multiply", a=7, b=6)`."""
    return Call(name, args)
