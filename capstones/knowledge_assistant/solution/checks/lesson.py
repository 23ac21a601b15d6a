"""The checks and hints of this capstone's lesson."""

from collections.abc import Callable
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from workshop.exercises import Wrong, checks, require, require_equal, require_type


@checks(
    nudge="Where does each chunk start? range() takes a step as its third argument.",
    approach="Loop over range(0, len(text), size - overlap), and append text[start : start + size]. "
    "Then break if start + size has reached len(text).",
)
def cut(attempt: Callable[..., Any]) -> None:
    require_type(attempt("abcdefgh", 4, 0), list, "a list of strings")
    require_equal(
        attempt("abcdefgh", 4, 0),
        ["abcd", "efgh"],
        'For cut("abcdefgh", 4, 0):',
        kind="Cuts in the wrong places",
    )
    overlapping = attempt("abcdefgh", 4, 2)
    require(
        overlapping != ["abcd", "cdef", "efgh", "gh"],
        'For cut("abcdefgh", 4, 2), the last chunk "gh" adds nothing new. Stop after the chunk '
        "that reaches the end.",
        kind="Adds a needless last chunk",
    )
    require_equal(
        overlapping,
        ["abcd", "cdef", "efgh"],
        "Each start is size - overlap further on.",
        kind="Gets the overlap wrong",
    )
    uneven = attempt("abcdefgh", 4, 1)
    advice = "A short last chunk counts" if uneven == ["abcd", "defg"] else "Step by size - overlap"
    require_equal(
        uneven,
        ["abcd", "defg", "gh"],
        f'For cut("abcdefgh", 4, 1): {advice}.',
        kind="Gets the overlap or the last chunk wrong",
    )
    require_equal(
        attempt("ab  cd", 3, 0),
        ["ab ", " cd"],
        "Spaces are characters too. Keep them.",
        kind="Strips spaces",
    )
    require_equal(
        attempt("ab", 5, 3),
        ["ab"],
        "A text shorter than the overlap is one chunk.",
        kind="Mishandles a short text",
    )
    require_equal(attempt("", 4, 1), [], "For an empty text:", kind="Mishandles an empty text")


@checks(
    nudge="Keep a dict from each item to its points so far. enumerate(ranking, 1) gives the places.",
    approach="For each place and item, points[item] = points.get(item, 0) + 1 / (60 + place). "
    "Then return sorted(points, key=points.get, reverse=True).",
)
def fuse_rankings(attempt: Callable[..., Any]) -> None:
    alone = attempt([["m", "z", "a"]])
    require_type(alone, list, "a list of the items")
    require_equal(
        alone,
        ["m", "z", "a"],
        "One ranking keeps its order: items only, best first.",
        kind="Gives the wrong order",
    )
    agreed = attempt([["a", "b"], ["c", "b"]])
    require_equal(
        sorted(agreed),
        ["a", "b", "c"],
        "Each item should appear once.",
        kind="Repeats or loses an item",
    )
    require(
        agreed[0] == "b",
        f"For [a, b] and [c, b], b is second in both, and should win; got {agreed}. Add up an "
        "item's points from all the lists, each worth 1 / (60 + place).",
        kind="Does not add up the points",
    )
    third = attempt([["a", "b", "c"], ["d", "e", "c"], ["e"]])
    require(
        third[:2] == ["e", "c"],
        "For [a, b, c], [d, e, c] and [e], e earns 1/62 + 1/61 and c earns 1/63 + 1/63, so the result "
        f"should begin with e and c; got {third}. Use every list, and do not round the points.",
        kind="Scores the places wrongly",
    )
    require_equal(
        attempt([[], ["a"]]),
        ["a"],
        "One search may find nothing.",
        kind="Mishandles an empty ranking",
    )
    with Wrong.instead_of(
        TypeError,
        "When two items have the same points, your sort compares the items, and passages have "
        "no order. Sort by the points alone, with key=.",
        kind="Compares the items in a tie",
    ):
        attempt([[object()], [object()]])
    # Three 122nd places just beat one first place, unless places are counted from 0.
    deep = attempt([["top"], *[[*range(121), "deep"]] * 3])
    require(
        deep.index("deep") < deep.index("top"),
        "First place should earn 1/61. Does yours earn 1/60? enumerate(ranking, 1) counts from 1.",
        kind="Counts places from 0",
    )


def _turn(name: str, searches: int, answered: bool = True) -> list[BaseMessage]:
    messages: list[BaseMessage] = [HumanMessage(f"question {name}")]
    for number in range(searches):
        request = {"name": "search", "args": {}, "id": f"{name}{number}"}
        messages.append(AIMessage(f"request {name}", tool_calls=[request]))
        messages.append(ToolMessage(f"passages {name}", tool_call_id=request["id"]))
    return [*messages, AIMessage(f"answer {name}")] if answered else messages


@checks(
    nudge="First find where the last turn starts: the position of the last human message.",
    approach="Split the list at that position. From the first part keep the human messages, and "
    "the ai messages with no tool_calls. Add the second part as it is.",
)
def keep_the_gist(attempt: Callable[..., Any]) -> None:
    last = _turn("C", 1, answered=False)
    messages = [*_turn("A", 2), *_turn("B", 0), *last]
    given = list(messages)
    kept = attempt(given)
    require_type(kept, list, "a list of messages")
    require(
        given == messages,
        "You changed the list that you were given. Build a new one.",
        kind="Changes its argument",
    )
    for message in kept:
        require_type(message, BaseMessage, "the messages themselves")
    texts = [message.text for message in kept]
    require(
        "passages A" not in texts,
        "An earlier turn's tool result is still there.",
        kind="Keeps old tool results",
    )
    require(
        "request A" not in texts,
        "An earlier turn's request is still there, without its result. A provider refuses that, "
        "so drop the ai messages that have tool_calls too.",
        kind="Keeps a call without its result",
    )
    require(
        texts[-3:] == [message.text for message in last],
        f"Keep the last turn whole: the model still needs its passages. You kept {texts}.",
        kind="Trims the last turn",
    )
    earlier = ["question A", "answer A", "question B", "answer B"]
    require_equal(
        texts[:-3], earlier, "Of the earlier turns:", kind="Loses earlier questions or answers"
    )
    first = _turn("A", 2)
    require_equal(
        len(attempt(list(first))),
        len(first),
        "A lone turn is the last. Its length:",
        kind="Trims the last turn",
    )
