"""Checks and hints for the further lessons."""

from collections.abc import Callable
from typing import Any

from a2a.helpers import (
    new_task,
    new_text_artifact_update_event,
    new_text_status_update_event,
)
from a2a.types import StreamResponse, TaskState
from langgraph.types import interrupt

from workshop.a2a.answer import Answer
from workshop.a2a.server import agent_card
from workshop.errors import WorkshopError
from workshop.exercises import Wrong, checks, require, require_equal, require_type
from workshop.exercises.kit.served_agent import served_agent

WORKING, COMPLETED = TaskState.TASK_STATE_WORKING, TaskState.TASK_STATE_COMPLETED


@checks(
    nudge="Skip the kinds that have no state. Compare each state with the last one that you kept.",
    approach='For each event, get kind = event.WhichOneof("payload"). For "task" and "status_update", '
    "take TaskState.Name of the state, and append it unless it is already the list's last item.",
)
def states_of(attempt: Callable[..., Any]) -> None:
    def update(state: TaskState) -> StreamResponse:
        return StreamResponse(status_update=new_text_status_update_event("t", "c", state, "."))

    events = [
        StreamResponse(task=new_task("t", "c", TaskState.TASK_STATE_SUBMITTED)),
        *map(update, [WORKING, WORKING, TaskState.TASK_STATE_INPUT_REQUIRED, WORKING]),
        StreamResponse(artifact_update=new_text_artifact_update_event("t", "c", "answer", "12")),
        update(COMPLETED),
    ]
    states = attempt(events)
    require_type(states, list, "a list of names")
    require(
        all(isinstance(state, str) for state in states),
        "Use TaskState.Name on each state.",
        kind="Does not name the states",
    )
    expected = ["SUBMITTED", "WORKING", "INPUT_REQUIRED", "WORKING", "COMPLETED"]
    require_equal(
        states,
        [f"TASK_STATE_{name}" for name in expected],
        "Read task and status_update events only. Drop a repeat, but keep a return to a state.",
        kind="Keeps the wrong states",
    )


@checks(
    nudge='It is the two cells above in a loop. The state to watch for is "input_required".',
    approach="answer = await remote.ask(text). While its state is input_required, ask again with "
    "reply_to(answer.text) and task_id=answer.task_id. Return answer.",
    seconds=30,
)
async def see_through(attempt: Callable[..., Any]) -> None:
    questions = {"water": [], "coffee": ["size?", "milk?"], "soup": ["bread?"]}

    def waiter(order: str) -> str:
        if order not in questions:
            return "Not on the menu."
        replies = [interrupt(question) for question in questions[order]]
        return "" if order == "soup" else " ".join([order, *replies])

    async with served_agent(agent_card("waiter", "Takes orders.", []), waiter) as remote:
        for order, ending in [("water", "completed"), ("coffee", "completed"), ("soup", "failed")]:
            with Wrong.instead_of(
                WorkshopError,
                f"The task had {ending}, and takes no more messages.",
                kind="Replies to a finished task",
            ):
                answer = await attempt(remote, order, str.upper)
            require_type(answer, Answer, "the last Answer")
            require(
                answer.text != "Not on the menu.",
                "Without the task's task_id, a reply starts a new task.",
                kind="Loses the task's id",
            )
            require_equal(
                answer.state,
                ending,
                f"The agent had {len(questions[order])} question(s). Answer every question, and "
                "return the last Answer. Its state:",
                kind="Does not answer every question",
            )
            if ending == "completed":
                require_equal(
                    answer.text,
                    " ".join([order, *map(str.upper, questions[order])]),
                    "Reply with what reply_to gives for the question's text. The agent heard:",
                    kind="Does not send reply_to's answer",
                )


@checks(
    nudge="Make a dictionary of the spans by id first, so that you can go from a span to its parent.",
    approach='For each span of kind "LLM", follow parent_id in a while loop until the kind is '
    '"AGENT". Add the tokens to the total under that span\'s name.',
)
def tokens_by_agent(attempt: Callable[..., Any]) -> None:
    spans = [
        {
            "context": {"span_id": own},
            "parent_id": parent,
            "span_kind": kind,
            "name": name,
            "attributes": {"llm.token_count.total": tokens} if tokens else {},
        }
        for own, parent, kind, name, tokens in [
            ("f", "e", "LLM", "model", 5),
            ("b", "a", "LLM", "model", 100),
            ("a", None, "AGENT", "lead", 0),
            ("c", "a", "LLM", "model", 200),
            ("d", "a", "AGENT", "helper", 0),
            ("e", "d", "TOOL", "summarise", 0),
        ]
    ]
    totals = attempt(spans)
    require_type(totals, dict, "a dictionary")
    require_equal(
        sorted(totals),
        ["helper", "lead"],
        "Go up from each LLM span to the nearest AGENT. The names:",
        kind="Does not find the nearest agent",
    )
    require_equal(
        totals,
        {"lead": 300, "helper": 5},
        "Add up all of an agent's own model calls.",
        kind="Does not add up the calls",
    )


@checks(
    nudge='A "protocolVersion" can be on the card itself, and in each of its "supportedInterfaces".',
    approach="Collect them from both places, using .get for a key that may be missing. Shorten each "
    'with ".".join(version.split(".")[:2]), and return sorted(set(...)).',
)
def versions_of(attempt: Callable[..., Any]) -> None:
    new, old = {"protocolVersion": "1.0"}, {"protocolVersion": "0.3"}
    for card, expected, advice in [
        ({"supportedInterfaces": [new]}, ["1.0"], "A 1.0 card has only the list."),
        (old, ["0.3"], "A 0.3 card has its version at the top, and no list."),
        ({"protocolVersion": "0.3.0"}, ["0.3"], "Drop a version's third number."),
        ({**old, "supportedInterfaces": [new, old]}, ["0.3", "1.0"], "Give each once, sorted."),
    ]:
        try:
            require_equal(attempt(card), expected, advice, kind="Misreads a card's versions")
        except KeyError as error:
            raise Wrong(
                f"{advice} So it has no {error}: use .get.", kind="Misreads a card's versions"
            ) from None
