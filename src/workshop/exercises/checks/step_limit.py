"""Testing an agent's step limit by its behaviour, so that any way of setting one counts."""

from contextlib import suppress
from typing import Any

from workshop.exercises.checks.kit import WatchedModel, require
from workshop.models.reply import call

MAX_MODEL_CALLS = 60


def endless_model() -> WatchedModel:
    """It calls `double` for ever, with a new number each time, so only a step limit stops it."""
    watched = WatchedModel([lambda results: call("double", number=len(results))], repeat=True)
    watched.MAX_REQUESTS = MAX_MODEL_CALLS
    return watched


async def require_step_limit(agent: Any, watched: WatchedModel, fix: str) -> None:
    """`agent` must have been built on this `endless_model()`."""
    with suppress(Exception):  # some limits raise an error, and some just end the run
        await agent.ainvoke({"messages": [("user", "Go.")]})
    require(
        len(watched.requests) <= MAX_MODEL_CALLS,
        f"A model kept calling tools, and no step limit stopped it in {MAX_MODEL_CALLS} turns. {fix}",
    )
