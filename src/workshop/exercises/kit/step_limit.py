"""Testing an agent's step limit by its behaviour, so that any way of setting one counts."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from workshop.exercises.kit.checks import WatchedModel, require
from workshop.exercises.kit.probes import http_server
from workshop.models.reply import call

MAX_MODEL_CALLS = 60
NOT_STOPPED = "Nothing stopped this model."


def endless_model(answer: str = "") -> WatchedModel:
    """It calls `double` with a new number each time, so only a step limit stops it.

    If none does, it ends with an error, or with `answer` if one is given.
    """

    def turn(results: list[str]) -> Any:
        at_the_end = answer and len(results) == MAX_MODEL_CALLS - 1
        return answer if at_the_end else call("double", number=len(results))

    watched = WatchedModel([turn], repeat=True)
    watched.MAX_REQUESTS = MAX_MODEL_CALLS
    return watched


async def require_step_limit(build: Callable[[Any], Any], fix: str) -> int:
    """Build the agent on a model that never stops. Returns how many turns it was allowed."""
    watched = endless_model()
    agent = build(watched.model)
    with suppress(Exception):  # some limits raise an error, and some just end the run
        await agent.ainvoke({"messages": [("user", "Go.")]})
    require(
        len(watched.requests) <= MAX_MODEL_CALLS,
        f"A model kept calling tools, and no step limit stopped it in {MAX_MODEL_CALLS} turns. {fix}",
        kind="No step limit",
    )
    return len(watched.requests)


async def require_step_limit_in_script(script: Path) -> None:
    """For an A2A specialist, which makes its own model."""
    # The A2A SDK is slow to import, and module 03 has no use for it.
    from workshop.a2a.client import connect

    async with http_server(Path(__file__).with_name("endless_server.py"), str(script)) as server:
        answer = await (await connect(server.url)).ask("Go.")
    require(
        NOT_STOPPED not in answer.text,
        f"A model kept calling tools, and no step limit stopped it in {MAX_MODEL_CALLS} turns. "
        "End build_agent with .with_config(recursion_limit=40).",
        kind="No step limit",
    )
