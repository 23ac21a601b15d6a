"""The decorator, assertions and fake model that checks are written with."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import BaseChatModel

from workshop.errors import quoted
from workshop.models import practice
from workshop.models.factory import in_process_model
from workshop.models.reply import Reply
from workshop.models.request import BadRequest, Json, content_of
from workshop.models.scripted_replies import ScriptedReplies, scripted_responder
from workshop.processes.launch import START_SECONDS

FUNCTION_SECONDS = 10
SCRIPT_SECONDS = 2 * START_SECONDS + 60
"""A check may start two servers, which is slow on some laptops. Each start and call has its own limit."""


class Wrong(Exception):
    """The attempt failed its check. The message tells the learner why.

    `kind` names the mistake for the class board and for `grade`. It leaves the learner's computer,
    so it is fixed text, with none of their code or values in it.
    """

    def __init__(self, message: str, points: int = 0, *, kind: str = "") -> None:
        super().__init__(message)
        self.points, self.kind = points, kind

    @classmethod
    @contextmanager
    def instead_of(cls, errors: Any, message: str, *, kind: str = "") -> Iterator[None]:
        """In this block, these errors have a known cause, which the message explains."""
        try:
            yield
        except errors:
            raise cls(message, kind=kind) from None


class NotStarted(Exception):
    """The attempt is still blank, in a way that only its check can see."""


@dataclass(frozen=True)
class Check:
    run: Callable[[Any], Any]
    nudge: str
    approach: str
    seconds: float
    points: int = 0
    """For a check with a rubric, the points for a pass. `Wrong.points` gives partial credit."""


CHECKS: dict[str, Check] = {}


def checks(
    exercise_id: str = "", *, nudge: str, approach: str, seconds: float = 0, points: int = 0
) -> Callable[[Callable[[Any], Any]], Callable[[Any], Any]]:
    """Register a plain or async function as an exercise's check. The id defaults to its name."""
    seconds = seconds or (SCRIPT_SECONDS if exercise_id.endswith(".py") else FUNCTION_SECONDS)

    def register(run: Callable[[Any], Any]) -> Callable[[Any], Any]:
        CHECKS[exercise_id or run.__name__] = Check(run, nudge, approach, seconds, points)
        return run

    return register


def require(condition: object, message: str, *, kind: str = "") -> None:
    if not condition:
        raise Wrong(message, kind=kind)


def require_type(value: object, expected: Any, wanted: str) -> None:
    require(
        value is not None,
        f"Your function returned None. Is a `return` missing? It should give {wanted}.",
        kind="Returns None",
    )
    require(
        isinstance(value, expected),
        f"Expected {wanted}; got {type(value).__name__}: {quoted(value, 120)}",
        kind="Returns the wrong type",
    )


def require_equal(got: object, expected: object, situation: str, *, kind: str = "") -> None:
    message = f"{situation} Expected {expected!r}; got {quoted(got, 300)}."
    require(got == expected, message, kind=kind)


class WatchedModel:
    """A check's own model: scripted, or else the practice model. It keeps what it was sent."""

    MAX_REQUESTS = 30

    def __init__(self, script: ScriptedReplies | None = None, repeat: bool = False) -> None:
        self.requests: list[Json] = []
        self._respond = practice.respond if script is None else scripted_responder(script, repeat)
        self.model: BaseChatModel = in_process_model("scripted", self._watch)

    def _watch(self, request: Json) -> tuple[str, Reply]:
        self.requests.append(request)
        if len(self.requests) > self.MAX_REQUESTS:
            raise BadRequest(
                f"The model was asked over {self.MAX_REQUESTS} times, so the loop was stopped. "
                "Does each turn add the model's reply to the messages, and does the loop ever end?"
            )
        return self._respond(request)

    def sent(self, role: str) -> list[str]:
        """The texts with this role in the latest request."""
        messages = self.requests[-1]["messages"] if self.requests else []
        return [content_of(message) for message in messages if message["role"] == role]
