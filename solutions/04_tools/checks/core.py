"""Checks and hints for the core lesson."""

import asyncio
from collections.abc import Callable
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint
from langgraph.types import Command
from pydantic import BaseModel, ValidationError

from workshop.exercises import NotStarted, checks, require, require_equal, require_type


@checks(
    "RoundArgs",
    nudge="RepeatArgs above has one line of each kind that you need.",
    approach="number is a float. places is an int with Field(ge=0, le=6, ...). direction is a "
    'Literal of three words with Field(default="nearest", ...). Give each Field a description.',
)
def round_args(attempt: type[BaseModel]) -> None:
    fields = attempt.model_fields
    if not fields:
        raise NotStarted
    require_equal(sorted(fields), ["direction", "number", "places"], "Check the arguments' names.")

    def accepts(**changes: Any) -> bool:
        try:
            attempt(**{"number": -2.5, "places": 2, "direction": "up", **changes})
        except ValidationError:
            return False
        return True

    require(accepts(), "number=-2.5, places=2, direction='up' was refused. Is number a float?")
    require(not accepts(number="many"), "number='many' got through. Give it the type float.")
    for places in (0, 6):
        require(
            accepts(places=places),
            f"places={places} is allowed. ge and le include the ends.",
            kind="Wrong limits for places",
        )
    for bad in (-1, 7, 1.5):
        require(
            not accepts(places=bad),
            f"places={bad} got through. It is an int from 0 to 6.",
            kind="Wrong limits for places",
        )
    for direction in ("down", "nearest"):
        require(accepts(direction=direction), f"direction={direction!r} should be allowed.")
    require(
        not accepts(direction="sideways"),
        "direction='sideways' got through. Use Literal.",
        kind="Does not use Literal",
    )
    require(fields["direction"].default == "nearest", 'Give direction the default "nearest".')
    for name, field in fields.items():
        require(
            field.description,
            f"{name} has no description, so the model has to guess. Use Field(description=...).",
            kind="An argument has no description",
        )


@checks(
    nudge="interrupt(draft) is a call whose value is the person's answer. What may come before it?",
    approach='Make the draft dictionary. If interrupt(draft) != "yes", return a sentence that says '
    "it was not sent. Otherwise append the draft to outbox and say that it was.",
)
def send_with_approval(attempt: Callable[..., Any]) -> None:
    draft = {"to": "Grace", "text": "The build is green."}
    results = {}
    for answer in ("yes", "no", "yes, but not today", "", "es"):
        outbox, results[answer] = _send(attempt, draft, answer)
        expected = [draft] if answer == "yes" else []
        require_equal(
            outbox,
            expected,
            f"The person answered {answer!r}. Look at the outbox.",
            kind="Does not act on the person's answer",
        )
        require_type(results[answer], str, "a sentence for the model")
    require(results["yes"] != results["no"], "Tell the model whether it was sent or not.")


def _send(attempt: Callable[..., Any], draft: dict[str, str], answer: str) -> tuple[list, Any]:
    outbox: list[Any] = []

    @entrypoint(checkpointer=InMemorySaver())
    def sender(given: dict[str, str]) -> dict[str, Any]:
        return {"result": attempt(given["to"], given["text"], outbox)}

    thread: Any = {"configurable": {"thread_id": "check"}, "recursion_limit": 5}
    paused = sender.invoke(draft, thread)
    require(
        not outbox,
        "It was sent before anyone approved. Append only after interrupt returns.",
        kind="Sends before approval",
    )
    require(
        "__interrupt__" in paused,
        "Nobody was asked. Call interrupt with the draft.",
        kind="Does not call interrupt",
    )
    require_equal(paused["__interrupt__"][0].value, draft, "The person must see the whole draft.")
    resumed = sender.invoke(Command(resume=answer), thread)
    require("result" in resumed, "The person was asked a second time. Call interrupt only once.")
    return outbox, resumed["result"]


@checks(
    nudge="tool.ainvoke(args) without await is a coroutine: a job that has not started. Collect those first.",
    approach="jobs is a list with one ainvoke for each call. results = await asyncio.gather(*jobs) "
    "keeps their order, so zip calls with results to make the ToolMessages.",
)
async def run_together(attempt: Callable[..., Any]) -> None:
    running: set[str] = set()
    busiest = 0

    async def work(label: str, seconds: float) -> str:
        nonlocal busiest
        running.add(label)
        await asyncio.sleep(seconds)
        busiest = max(busiest, len(running))
        running.remove(label)
        return label

    @tool
    async def slow(label: str, seconds: float) -> str:
        """Take a while."""
        return await work(f"slow {label}", seconds)

    @tool
    async def quick(label: str) -> str:
        """Take a moment."""
        return await work(f"quick {label}", 0.02)

    calls: list[dict[str, Any]] = [
        {"name": name, "args": {"label": label}, "id": f"call_{label}", "type": "tool_call"}
        for name, label in [("slow", "a"), ("quick", "b"), ("quick", "c")]
    ]
    # A model gives arguments in any order, and sometimes writes a number as text.
    calls[0]["args"] = {"seconds": "0.4", "label": "a"}
    try:
        messages = await attempt(calls, {"slow": slow, "quick": quick})
    except TypeError as error:
        require(
            "'str' and 'int'" not in str(error),
            "Run each tool with .ainvoke, which matches arguments by name and checks their types.",
            kind="Does not run the tool with .ainvoke",
        )
        raise
    require_type(messages, list, "a list of ToolMessages")
    for message in messages:
        require_type(message, ToolMessage, "each result wrapped in a ToolMessage")
    require_equal(
        [(message.tool_call_id, message.text) for message in messages],
        [("call_a", "slow a"), ("call_b", "quick b"), ("call_c", "quick c")],
        "Give each call its own id and awaited result, in the order of the calls.",
    )
    require(
        busiest > 1,
        "The calls ran one after another. Await them together, with gather.",
        kind="The calls do not run together",
    )
