"""Checks and hints for the further lessons."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from a2a.server.tasks import InMemoryTaskStore
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt

from workshop.a2a.answer import Answer
from workshop.a2a.server import agent_card
from workshop.errors import WorkshopError
from workshop.exercises import Wrong, checks, require, require_equal, require_type
from workshop.exercises.kit.served_agent import served_agent


def _run(question: str, turns: list[list[str]], result: str, answer: str) -> list[Any]:
    messages: list[Any] = [HumanMessage(question)]
    for names in turns:
        calls = [{"name": name, "args": {}, "id": name} for name in names]
        messages += [AIMessage("", tool_calls=calls)]
        messages += [ToolMessage(result, tool_call_id=name) for name in names]
    return [*messages, AIMessage(answer)]


@checks(
    nudge="Two independent tests. For the path, gather the names from every turn into one list.",
    approach="The answer is right if expected is in words_in(messages[-1].text). For the path, loop "
    'over the messages whose type is "ai" and over their tool_calls, collecting call["name"].',
)
def score_run(attempt: Callable[..., Any]) -> None:
    in_order = [["x"], ["y"]]
    for turns, answer, expected, situation in [
        (in_order, "So, 12.", (True, True), "A right answer in a sentence, by the right path."),
        (in_order, "120", (False, True), "12 was expected; a tool gave it, the answer is 120."),
        ([["x", "y"]], "12", (True, True), "Both calls came in one turn."),
        ([["y"], ["x"]], "12", (True, False), "The calls came in the wrong order."),
        ([["x"]], "12", (True, False), "The last call is missing."),
        ([], "12", (True, False), "No tool was called at all."),
        ([["x"], ["x"], ["y"]], "12", (True, False), "One call was repeated."),
    ]:
        got = attempt(_run("Go.", turns, "12", answer), "12", ["x", "y"])
        require_type(got, tuple | list, "a pair of booleans")
        require_equal(tuple(got), expected, situation, kind="Misjudges a run")


@checks(
    nudge="Two sets: the answer's numbers, and the numbers that there is evidence for. Subtract.",
    approach='Collect numbers_in(message.text) for the messages whose type is "human" or "tool", '
    "and take those away from numbers_in(messages[-1].text).",
)
def unsupported_numbers(attempt: Callable[..., Any]) -> None:
    for guess, answer, expected, situation in [
        ("", "It is 24.", {24}, "The tool said 42, the answer 24."),
        ("", "21 gives 42.", set(), "The user supplied the 21."),
        ("", "It is 4.", {4}, "4 is only a part of 42."),
        ("I expect 43.", "It is 43.", {43}, "The model's own earlier words are no evidence."),
    ]:
        messages = _run("Double 21.", [["double"]], "42", answer)
        messages[1].content = guess
        got = attempt(messages)
        require_type(got, set, "a set of numbers")
        require_equal(got, expected, situation, kind="Misjudges the evidence")


@checks(
    nudge="A loop with try and except in it. What should happen only after the loop?",
    approach="For each remote, try to return await remote.ask(text, **ids), and go on to the next "
    "on WorkshopError. After the loop, raise WorkshopError.",
    seconds=30,
)
async def ask_any(attempt: Callable[..., Any]) -> None:
    checkpoints, tasks = InMemorySaver(), InMemoryTaskStore()
    orders: list[tuple[str, str]] = []

    def replica(name: str) -> Any:
        def order(text: str) -> str:
            orders.append((name, text if text == "A bell." else interrupt("Which colour?")))
            return "Ordered."

        card = agent_card("shop", "Takes orders.", [])
        return served_agent(card, order, checkpoints, task_store=tasks)

    async with replica("a") as dead:
        paused = await dead.ask("A crate.")
    async with replica("b") as second, replica("c") as third:
        with Wrong.instead_of(
            WorkshopError,
            "The first replica was dead and the second alive, but you gave up.",
            kind="Does not try the next replica",
        ):
            answer = await attempt([dead, second], "green", task_id=paused.task_id)
        require_type(answer, Answer, "the Answer")
        require(
            answer.task_id == paused.task_id,
            "The task's id was lost, so the reply began a new task. Pass it on with **ids.",
            kind="Loses the task's id",
        )
        require(
            orders == [("b", "green")],
            "Send each replica the text that you were given.",
            kind="Changes the text",
        )
        await attempt([second, third], "A bell.")
    require_equal(
        [name for name, _ in orders[1:]],
        ["b"],
        "Stop at the first replica that answers. Those that took an order for one bell:",
        kind="Asks the wrong replicas",
    )
    with suppress(WorkshopError):
        await attempt([dead], "A bell.")
        raise Wrong(
            "No replica answered, and no WorkshopError was raised.",
            kind="No error when all are down",
        )
