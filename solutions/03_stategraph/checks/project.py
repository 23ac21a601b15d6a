from collections.abc import Callable
from typing import Any

from langchain_core.language_models import GenericFakeChatModel
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.runtime import Runtime
from langgraph.store.memory import InMemoryStore
from langgraph.types import Send

from workshop.exercises import checks, require, require_equal, require_type


@checks(
    nudge="order_numbers gives the numbers. The cell that tries look_up shows what a job looks like.",
    approach='Make Send("look_up", {"customer": ..., "order": n}) for each number. Return that '
    'list, or "reply" if it is empty.',
)
def fan_out(attempt: Callable[..., Any]) -> None:
    for customer, text, orders in [
        ("ben", "2003, 2001, 2005?", [2001, 2003, 2005]),
        ("cleo", "3001", [3001]),
    ]:
        sends = attempt({"customer": customer, "text": text})
        require_type(sends, list | tuple, "a list of Send objects")
        require(
            all(isinstance(s, Send) for s in sends),
            "Wrap each job: Send(node, job).",
            kind="Does not use Send",
        )
        require_equal(
            [s.node for s in sends],
            ["look_up"] * len(orders),
            f"For {text!r}, the nodes:",
            kind="Sends the wrong jobs",
        )
        jobs = [(s.arg.get("customer"), s.arg.get("order")) for s in sends]
        wanted = [(customer, order) for order in orders]
        require_equal(
            sorted(jobs),
            wanted,
            "Each job needs the ticket's customer and one order.",
            kind="Sends the wrong jobs",
        )
    nowhere = attempt({"customer": "ada", "text": "Are you open on Sunday?"})
    require(
        nowhere in ("reply", ["reply"]),
        f'With no order, go to "reply"; got {nowhere!r}.',
        kind="Does not handle a ticket with no order",
    )


@checks(
    nudge="The search above had one part too few in its namespace.",
    approach='Search runtime.store in ("facts", the ticket\'s customer). Return {"facts": [...]} '
    'with each item\'s value["text"].',
)
def recall(attempt: Callable[..., Any]) -> None:
    known = {"dev": ["Is left-handed.", "Rides a BMX."], "eli": ["Lives upstairs."], "fay": []}
    store = InMemoryStore()
    for customer, facts in known.items():
        for number, fact in enumerate(facts):
            store.put(("facts", customer), str(number), {"text": fact})
    for customer, facts in known.items():
        update = attempt({"customer": customer, "text": "Hello."}, Runtime(store=store))
        require_type(update, dict, 'an update such as {"facts": [...]}')
        got = update.get("facts")
        require(
            isinstance(got, list),
            'The update needs a list under the key "facts".',
            kind="Returns the wrong type",
        )
        require(
            all(isinstance(f, str) for f in got),
            'Give each item\'s value["text"], not the item.',
            kind="Returns items, not their text",
        )
        require(
            set(got) <= set(facts),
            f"{customer} was given another customer's facts: {got}",
            kind="Gives another customer's facts",
        )
        require_equal(
            sorted(got),
            facts,
            f"Search runtime.store for {customer}'s facts.",
            kind="Does not find the customer's facts",
        )


@checks(
    nudge="The cell above shows the two halves of each item, and where the node's name is.",
    approach='Loop over graph.stream(ticket, stream_mode="messages"). If source["langgraph_node"] '
    'is "reply", yield chunk.text.',
)
def reply_tokens(attempt: Callable[..., Any]) -> None:
    def saying(text: str) -> Any:
        return lambda state: {
            "messages": [GenericFakeChatModel(messages=iter([text])).invoke("Go")]
        }

    builder = StateGraph(MessagesState)
    builder.add_sequence(
        [("screen", saying("Probably a fraud.")), ("reply", saying("It is in Leeds."))]
    )
    graph = builder.add_edge(START, "screen").compile()
    stream = attempt(graph, {"messages": []})
    require(
        hasattr(stream, "__next__"),
        "Use `yield`, so that each piece is passed on at once.",
        kind="Does not yield",
    )
    pieces = list(stream)
    require(
        all(isinstance(piece, str) for piece in pieces),
        "Yield each chunk's text, not the chunk.",
        kind="Yields chunks, not their text",
    )
    require(
        "fraud" not in "".join(pieces),
        "The customer was shown another node's model output.",
        kind="Shows another node's output",
    )
    require_equal(
        "".join(pieces),
        "It is in Leeds.",
        "Joined, the pieces should be the reply.",
        kind="Loses part of the reply",
    )
    require(
        len(pieces) > 1,
        'The reply came in one piece. Use stream_mode="messages".',
        kind="Does not stream",
    )
