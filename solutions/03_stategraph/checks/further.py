"""Checks and hints for the further lessons."""

from collections.abc import Callable
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from workshop.exercises import Wrong, checks, require, require_equal

from .graphs import build_with


@checks(
    nudge='Start from the edges above. Only the two that lead to "confirm" need to change.',
    approach='Replace those two with one: builder.add_edge(["stock", "approve"], "confirm").',
)
def build_orders(attempt: Callable[..., Any]) -> None:
    graph = build_with(attempt)
    states = [state["ran"] for state in graph.stream({"ran": []}, stream_mode="values")]
    rounds = [sorted(new[len(old) :]) for old, new in zip(states, states[1:], strict=False)]
    require(
        states[-1].count("confirm") == 1,
        f"confirm ran {states[-1].count('confirm')} times. Give one edge a list of sources.",
        kind="confirm runs more than once",
    )
    expected = [["audit", "credit", "stock"], ["approve"], ["confirm"]]
    require_equal(
        rounds,
        expected,
        "The nodes ran in the wrong supersteps.",
        kind="Nodes run in the wrong supersteps",
    )
    awaited = [edge.source for edge in graph.get_graph().edges if edge.target == "confirm"]
    require(
        "stock" in awaited,
        "confirm does not wait for stock: it only happens to run later. List both sources.",
        kind="confirm does not wait for stock",
    )
    require(
        "audit" not in awaited,
        "confirm waits for audit, but nothing should. Lead audit to END.",
        kind="confirm waits for audit",
    )


@checks(
    nudge="First keep only the snapshots at which an exchange had finished. Which of those do you want?",
    approach="Filter on `not snapshot.next`. The newest is at index 0, so take index 1, if there "
    "is one, and return its .config.",
)
def before_last_exchange(attempt: Callable[..., Any]) -> None:
    builder = StateGraph(MessagesState)
    builder.add_node("model", lambda state: {"messages": [AIMessage("Done.")]})
    builder.add_edge(START, "model")
    graph = builder.compile(InMemorySaver()).with_config(recursion_limit=5)
    thread: Any = {"configurable": {"thread_id": "check"}}
    for exchange in range(1, 4):
        graph.invoke({"messages": [HumanMessage("Go.")]}, thread)
        history = list(graph.get_state_history(thread))
        with Wrong.instead_of(
            IndexError,
            "With only one finished exchange there is no earlier one: return None.",
            kind="Does not handle the first exchange",
        ):
            config = attempt(history)
        if exchange == 1:
            require(
                config is None,
                "With only one finished exchange, return None.",
                kind="Does not handle the first exchange",
            )
            continue
        require(
            config is not None,
            f"{exchange} exchanges had finished, and you returned None. "
            "A finished one has an empty tuple as next: test it with `not snapshot.next`.",
            kind="Finds no finished exchange",
        )
        require(
            isinstance(config, dict),
            "Return the snapshot's .config, which is a dictionary.",
            kind="Returns the wrong type",
        )
        chosen = graph.get_state(config)
        require(
            not chosen.next,
            "That snapshot is mid-exchange: a node was still to run. Choose one whose next is empty.",
            kind="Picks a snapshot in mid-exchange",
        )
        question = f"After {exchange} exchanges, which exchange did you go back to?"
        require_equal(
            len(chosen.values["messages"]) // 2,
            exchange - 1,
            question,
            kind="Picks the wrong exchange",
        )
