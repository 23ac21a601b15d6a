"""Checks and hints for the further lessons."""

from collections.abc import Callable
from typing import Any

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    ToolMessage,
)

from workshop.exercises import Wrong, checks, require, require_type


@checks(
    nudge="How many results are there on the first call? On the second? Each count has one reply.",
    approach="With 0 results, ask_for the north; with 1, the south; with 2, ask_for add with both "
    "as whole numbers; with 3, return AIMessage(...) with the last result in its text.",
)
def crate_model(attempt: Callable[..., Any]) -> None:
    for crates in ({"north": 11, "south": 302}, {"north": 640, "south": 9}):
        messages: list[BaseMessage] = [HumanMessage("How many crates do we have in all?")]
        used = []
        for _ in range(8):
            messages.append(reply := attempt(list(messages)))
            require_type(reply, AIMessage, "an AIMessage")
            again = attempt(messages[:-1])
            require(
                _without_ids(again) == _without_ids(reply),
                "Given the same messages twice, it gave two different replies. Work out how far "
                "you are from the messages, and not from a variable outside the function.",
                kind="Keeps state between calls",
            )
            if not reply.tool_calls:
                break
            for asked in reply.tool_calls:
                used.append(asked["name"])
                messages.append(ToolMessage(_count(asked, crates), tool_call_id=asked["id"]))
        else:
            raise Wrong(
                "After 8 turns it still asks for tools. With the total in hand, answer.",
                kind="Never gives an answer",
            )
        total = str(sum(crates.values()))
        require(
            total in reply.text,
            f"The warehouses held {crates}, so the answer should have {total} in it; got "
            f"{reply.text!r}. Take the numbers from the results.",
            kind="Does not use the tools' results",
        )
        ids = [message.tool_call_id for message in messages if isinstance(message, ToolMessage)]
        require(
            len(set(ids)) == len(ids),
            f"Give each call an id of its own; got {ids}.",
            kind="Reuses a call's id",
        )
        require(
            "add" in used,
            "The total is right, but let the add tool work it out.",
            kind="Does not use the add tool",
        )


def _without_ids(reply: Any) -> list[tuple[str, Any]]:
    return [(asked["name"], asked["args"]) for asked in getattr(reply, "tool_calls", [])]


def _count(asked: Any, crates: dict[str, int]) -> str:
    args = asked["args"]
    if asked["name"] == "crates_in" and args.get("warehouse") in crates:
        return str(crates[args["warehouse"]])
    require(
        asked["name"] == "add" and set(args) == {"a", "b"},
        f"No tool takes {asked['name']} with {args}. There are crates_in(warehouse) and add(a, b).",
        kind="Calls a tool that does not exist",
    )
    return str(int(args["a"]) + int(args["b"]))
