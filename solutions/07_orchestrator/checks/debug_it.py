"""Checks and hints for "Debug it". Each talks to the fixed team, and then looks at the shop."""

from collections.abc import Callable
from functools import cache
from typing import Any

from workshop import load_script, script, trace
from workshop.errors import quoted
from workshop.exercises import checks, require, require_equal

SECONDS = 30
Fix = Callable[[Any], None]


@cache
def _teams() -> Any:
    return load_script(script("07_orchestrator/broken_teams.py"))


def _fixed(number: int, fix: Fix) -> Any:
    """On other data than the lesson's."""
    shop = _teams().Shop({"lamp": 23, "lock": 8, "tyre": 0}, {"lamp": 12, "lock": 45, "tyre": 19})
    team = _teams().broken_team(number, shop)
    fix(team)
    return team


@checks(
    nudge="Open the first model call, and read the tools on offer. Can you tell them apart?",
    approach="Two tools have one description, and only one of them does what it says. Set the other's "
    ".description to a plain sentence that starts with its action.",
    seconds=SECONDS,
)
async def fix_team_1(attempt: Fix) -> None:
    team = _fixed(1, attempt)
    [answer] = await team.run(("ben", "Track order 2003."))
    require(
        not team.shop.cancelled,
        "Asked to track order 2003, the team cancelled it.",
        kind="Tracking still cancels",
    )
    require(
        "depot 1" in answer,
        f"Asked to track order 2003, the team did not say where it is, but {quoted(answer, 200)}.",
        kind="Tracking no longer works",
    )
    [answer] = await team.run(("ben", "Cancel order 2004."))
    require(
        team.shop.cancelled == [2004],
        f"Tracking is safe now, but “Cancel order 2004.” got {quoted(answer, 200)}. "
        "The model needs a tool that says that it cancels.",
        kind="Cancelling does not work",
    )


@checks(
    nudge="Compare the tools that the specialist's model was offered with the step called “the card”.",
    approach="The orchestrator chooses by the card's skills. Append an AgentSkill to team.card.skills, "
    "with an id and a description like that of the tool that has none.",
    seconds=SECONDS,
)
async def fix_team_2(attempt: Fix) -> None:
    team = _fixed(2, attempt)
    for text, expected in [
        ('Get the price of "lock".', "45"),
        ('Count the stock of "lamp".', "23"),
    ]:
        with trace() as run:
            [answer] = await team.run(("ben", text))
        require_equal(answer, expected, f"Asked {text!r}:", kind="A skill is out of reach")
        require(
            any(step.protocol == "A2A" for step in run.steps),
            f"The answer to {text!r} is right, but the specialist was never asked. "
            "Its tools belong to another team, and may move to another machine.",
            kind="Bypasses the specialist",
        )


@checks(
    nudge="Open the last model call, and count the messages that it was sent.",
    approach="A checkpointer finds a conversation by its thread id. Make team.thread_id give the same "
    "id each time for one user, and different ids for different users.",
    seconds=SECONDS,
)
async def fix_team_3(attempt: Fix) -> None:
    team, save = _fixed(3, attempt), "Save a note with the result."
    counts = ("ben", 'Count the stock of "lamp".'), ("cleo", 'Count the stock of "lock".')
    *_, answer = await team.run(*counts, ("ben", save))
    require(
        team.shop.notes != ["8"],
        "Ben counted the lamps, and Cleo the locks. Ben's note got Cleo's result.",
        kind="Users share a conversation",
    )
    require(
        team.shop.notes == ["23"],
        f"Ben counted the lamps, and asked for a note with the result. He got {quoted(answer, 200)}.",
        kind="The history is still lost",
    )


@checks(
    nudge="Read the state in the task's last event. Then read the result that the model was given.",
    approach="Replace team.delegate with an async function that awaits remote.ask(task). If the "
    'answer\'s state is not "completed", return a text that starts with "Error:".',
    seconds=SECONDS,
)
async def fix_team_4(attempt: Fix) -> None:
    team, text = _fixed(4, attempt), 'Count the stock of "{}", then save a note with the result.'
    team.shop.database_is_up = False
    await team.run(("ben", text.format("lamp")))
    require(
        not team.shop.notes,
        f"The database was down, and the team saved {quoted(team.shop.notes, 200)}. The model must "
        'be able to tell a failure from a result, as it can if the text starts with "Error:".',
        kind="A failure passes for a result",
    )
    team.shop.database_is_up = True
    await team.run(("ben", text.format("lamp")), ("cleo", text.format("tyre")))
    require_equal(
        team.shop.notes,
        ["23", "0"],
        "With the database up, there are 23 lamps and really no tyres. The notes:",
        kind="A true result is lost",
    )


@checks(
    nudge="How many bank transfers are there, and what stands between them?",
    approach="On resume, a tool runs again from its top. Write a new refund tool, with the same "
    'arguments and docstring, that pays only after interrupt has returned. Put it in team.tools["refund"].',
    seconds=SECONDS,
)
async def fix_team_5(attempt: Fix) -> None:
    refund = ("ben", "Refund $7 on order 2001.")
    for staff_say, times in [("yes", 1), ("no", 1), ("yes", 2)]:
        team = _fixed(5, attempt)
        await team.run(*[refund] * times, staff_say=staff_say)
        situation = (
            f"Ben asked for $7 {'once' if times == 1 else 'twice'}, and staff said {staff_say}."
        )
        require_equal(
            team.shop.payments,
            [(2001, 7)] * times,
            f"{situation} The payments:",
            kind="Pays the wrong number of times",
        )
        require_equal(
            team.shop.receipts,
            [2001] * times * (staff_say == "yes"),
            f"{situation} The receipts:",
            kind="Ignores the staff's answer",
        )
