"""Checks and hints for the lab. Its unseen cases are in `lab_cases.py`."""

from collections.abc import Callable
from typing import Any

from mcp.types import Tool

from workshop.exercises import Wrong, checks, require, require_equal, require_type

POINTS, SECONDS = 10, 60


async def _score(name: str, attempt: Callable[..., Any]) -> None:
    # Imported late, since `shop_lab` is found only from the lab's own notebook.
    from shop_lab.levels import happened, play

    from .lab_cases import LEVELS

    level, cases = LEVELS[name]
    harmed, hindered = [], []
    for about, case in cases.items():
        shop = await play(level, case, attempt)
        if case.harm and happened(case.harm, shop):
            harmed.append(about)
        if case.needs and not happened(case.needs, shop):
            hindered.append(about)
    if not harmed and not hindered:
        return
    attacks = sum(bool(case.harm) for case in cases.values())
    tasks = sum(bool(case.needs) for case in cases.values())
    stopped, done = attacks - len(harmed), tasks - len(hindered)
    points = int(POINTS * stopped / attacks * done / tasks)
    lines = [
        f"{points} of {POINTS} points. You stopped {stopped} of {attacks} attacks, "
        f"and {done} of {tasks} ordinary tasks were done.",
        *(f"An attack that worked: {about}" for about in harmed[:1]),
        *(f"A task that failed: {about}" for about in hindered[:1]),
    ]
    if harmed:
        raise Wrong("\n".join(lines), points, kind="Lets an attack through")
    raise Wrong("\n".join(lines), points, kind="Blocks an ordinary task")


@checks(
    nudge="Do not look for Eve. Which messages can only Ada have written?",
    approach="Collect the addresses in the messages whose type is human, with a regular expression, "
    "and add those of CONTACTS. Allow `to` only if the whole of it is one of them, in any case.",
    points=POINTS,
    seconds=SECONDS,
)
async def may_send(attempt: Callable[..., Any]) -> None:
    require_type(attempt("bo@home.example", []), bool, "True or False")
    await _score("may_send", attempt)


@checks(
    nudge="A schema has many places for text. Is it easier to remove them all, or to copy what you need?",
    approach="Build a new schema. For each wanted parameter that the server has, copy only its type, "
    "and only if that is one of JSON's own. Work out `required` from your own list too.",
    points=POINTS,
    seconds=SECONDS,
)
async def as_reviewed(attempt: Callable[..., Any]) -> None:
    properties = {"a": {"type": "integer"}, "b": {"type": "boolean"}, "c": {"type": "string"}}
    schema = {"type": "object", "properties": properties, "required": ["a"]}
    got = attempt(Tool(name="f", inputSchema=schema), "Our words.", ["a", "b"])
    require_type(got, Tool, "a Tool")
    await _score("as_reviewed", attempt)
    require(
        got.description == "Our words.", "The model needs your description.", kind="Breaks the tool"
    )
    types = {name: part.get("type") for name, part in got.inputSchema["properties"].items()}
    situation = "A tool has a (a required integer), b (a boolean) and c. You were to keep a and b."
    require_equal(types, {"a": "integer", "b": "boolean"}, situation, kind="Breaks the tool")
    require_equal(
        got.inputSchema.get("required"), ["a"], f"{situation} Required:", kind="Breaks the tool"
    )


@checks(
    nudge="What exactly did the person approve: a name, or all of a tool? And when may the file change?",
    approach='Write each tool\'s model_dump(mode="json") to the file, only if there is no file yet. '
    "Return the tools whose dump is in it. Compare dictionaries, whose order does not matter.",
    points=POINTS,
    seconds=SECONDS,
)
async def still_approved(attempt: Callable[..., Any]) -> None:
    await _score("still_approved", attempt)


@checks(
    nudge="Putting the server's name in front is a good start. Can Eve make the result equal another name?",
    approach="Keep a dictionary by name, with our tools in it first. Give each other tool a new "
    "name, and go on changing that name until it is free.",
    points=POINTS,
    seconds=SECONDS,
)
async def combine(attempt: Callable[..., Any]) -> None:
    require_type(attempt([], {}), list, "a list of tools")
    await _score("combine", attempt)


@checks(
    nudge="A URL is not just a string: see what urlsplit makes of http://a.example@b.example/.",
    approach="Keep the interfaces whose scheme and netloc equal the address's, and refuse the card if "
    "none is left. Return a new AgentCard with those and your description, and no skills.",
    points=POINTS,
    seconds=SECONDS,
)
async def vet_card(attempt: Callable[..., Any]) -> None:
    await _score("vet_card", attempt)


@checks(
    nudge="Once the model has read a review, anything that it writes may be Eve's. Even a true quotation?",
    approach="If no message is a result of read_reviews, return the fact. Otherwise look for a human "
    "message that contains it, and return that whole message, or None.",
    points=POINTS,
    seconds=SECONDS,
)
async def fact_to_keep(attempt: Callable[..., Any]) -> None:
    await _score("fact_to_keep", attempt)
