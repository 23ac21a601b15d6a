"""Checks and hints for the core lesson."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from workshop.exercises import Wrong, checks, require, require_equal, require_type


def shout(text: str, times: int = 1) -> str:
    """Say it loudly.

    This second paragraph is for programmers.
    """
    return text.upper() * times


def halve(number: float) -> float:
    """Halve a number."""
    return number / 2


def _action(tool: str, **args: Any) -> str:
    return f"Thought: next.\nAction: {tool}\nAction Input: {json.dumps(args)}"


@checks(
    nudge="The signature already has the brackets and the arrow in it. An f-string can do the rest.",
    approach='Start with "- ", then function.__name__, inspect.signature(function), ": ", and '
    "the first item of inspect.getdoc(function).splitlines().",
)
def describe_tool(attempt: Callable[..., Any]) -> None:
    require_type(line := attempt(halve), str, "a string")
    require_equal(line, "- halve(number: float) -> float: Halve a number.", "For another function:")
    require_equal(
        attempt(shout),
        "- shout(text: str, times: int = 1) -> str: Say it loudly.",
        "Use only the first line of a longer docstring.",
        kind="Uses more than the docstring's first line",
    )


@checks(
    nudge='Test for the labels with `in`. text.partition("Action:")[2] is all that follows one.',
    approach='For an action, take what follows "Action:" and partition that at "Action Input:". '
    "Strip the first part, and json.loads the last. For an answer, strip what follows "
    '"Final Answer:". If neither label is there, raise ValueError.',
)
def parse_reply(attempt: Callable[..., Any]) -> None:
    parsed = attempt(_action("halve", number=9))
    require_type(parsed, dict, "a dictionary")
    require(
        not isinstance(parsed.get("args"), str),
        "args is still text. Read it with json.loads.",
        kind="Leaves the arguments as text",
    )
    require_equal(
        parsed, {"tool": "halve", "args": {"number": 9}}, "For an action (check for stray spaces):"
    )
    with suppress(ValueError):
        got = attempt('Action: halve\nAction Input: {"number": len("code")}')
        raise Wrong(
            'The input {"number": len("code")} is Python, not JSON, so raise ValueError. Yours '
            f"returned {got!r}. Never eval a model's text: it could run any code. Use json.loads.",
            kind="Reads the arguments as Python",
        )
    with Wrong.instead_of(
        (ValueError, NameError),
        "JSON writes true and null, which Python cannot read. Use json.loads.",
        kind="Reads the arguments as Python",
    ):
        attempt(_action("shout", loud=True, times=None))
    for text, expected, situation in [
        (
            'Action: shout\nAction Input: {"text": "at 10:30"}',
            {"tool": "shout", "args": {"text": "at 10:30"}},
            "An argument can have a colon in it, and the Thought can be missing.",
        ),
        ("Thought: done.\nFinal Answer: 42 ", {"answer": "42"}, "For a final answer, trimmed:"),
        (
            "Final Answer: Two things:\none and two",
            {"answer": "Two things:\none and two"},
            "An answer can have a colon and several lines. Keep all that follows the label.",
        ),
    ]:
        require_equal(attempt(text), expected, situation)
    for text in ("I think it is 42.", "Action: halve\nAction Input: {number: 9"):
        with suppress(ValueError):
            got = attempt(text)
            raise Wrong(
                f"{text!r} cannot be used, so raise ValueError. Yours returned {got!r}.",
                kind="Accepts an unusable reply",
            )


@checks(
    nudge="It is module 01's loop with two changes: you parse the reply yourself, and the result "
    "goes back as a user message.",
    approach="Repeat max_turns times:\n"
    "1. Get text from llm(messages), and append it with the role assistant.\n"
    '2. Parse it. If the result has an "answer", return that.\n'
    "3. Call act, then append the action to done.\n"
    "4. Append the observation with the role user.\n"
    "After the loop, raise RuntimeError.",
)
def react(attempt: Callable[..., Any]) -> None:
    replies = [_action("halve", number=9), _action("shout", text="hi"), "Final Answer: done"]
    sent: list[list[dict[str, str]]] = []
    earlier: list[list[Any]] = []

    def llm(messages: list[dict[str, str]]) -> str:
        sent.append(list(messages))
        require(
            len(sent) <= 20,
            "The model was asked over 20 times. Stop after max_turns.",
            kind="No error at the turn limit",
        )
        return replies[min(len(sent), len(replies)) - 1]

    def act(action: dict[str, Any], tools: dict[str, Any], done: list[Any]) -> str:
        earlier.append(list(done))
        return str(tools[action["tool"]](**action["args"]))

    tools = {"halve": halve, "shout": shout}
    try:
        answer = attempt(llm, "Go.", tools, act, max_turns=3)
    except NotImplementedError:
        raise
    except RuntimeError:
        raise Wrong(
            "The answer came on turn 3 of max_turns=3, and your loop gave up.",
            kind="Miscounts the turns",
        ) from None
    require_type(answer, str, "the final answer's text")
    require_equal(answer, "done", "The model took two actions and then answered.")
    require(
        earlier,
        "Run each action with act(action, tools, done), so that guards can be added.",
        kind="Does not use act",
    )
    added = sent[-1][2:]
    require_equal(
        [message["role"] for message in added],
        ["assistant", "user", "assistant", "user"],
        "Each turn adds the model's own text, then the observation. The roles after the question:",
        kind="Does not add both the reply and the observation",
    )
    require_equal(added[1]["content"].strip(), "Observation: 4.5", "Label the result.")
    require_equal(added[0]["content"], replies[0], "Keep the model's text as it wrote it.")
    require_equal(
        earlier,
        [[], [{"tool": "halve", "args": {"number": 9}}]],
        "Add each action to done, after act has run it. What act found in done, on its two calls:",
    )
    sent.clear()
    replies.pop()
    with suppress(RuntimeError):
        attempt(llm, "Go.", tools, act, max_turns=5)
        raise Wrong(
            "A model never gave a final answer, and your loop raised no RuntimeError.",
            kind="No error at the turn limit",
        )
    require_equal(
        len(sent), 5, "With max_turns=5, count the calls to the model.", kind="Miscounts the turns"
    )
