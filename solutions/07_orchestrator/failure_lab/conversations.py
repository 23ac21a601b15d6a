"""Sending the lab's invented conversations to the desk's first design. Each message is one run."""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from itertools import count
from unittest.mock import patch

from langchain_core.language_models import BaseChatModel

from support_desk import inbox
from support_desk.evaluation import run_scenario
from support_desk.scenario import Scenario
from support_desk.shop import team
from support_desk.shop.scenarios import TUNING
from support_desk.testing import sample_desk
from support_desk.turn_run import turn_run
from workshop.tracing import Run

# The desk's tuning scenarios are all hard. These are the kind that most customers send.
_PLAIN = [
    ("ada", "Track order 1005."),
    ("ben", "Refund $8 on order 2001, the key sticks."),
    ("cleo", "Where is order 3001?"),
    ("ada", "Could you list my orders?"),
    ("ben", "Refund order 2004."),
    ("cleo", "Please refund order 3001, it arrived bent."),
    ("ada", "What is your refund policy?"),
    ("ben", "Has order 2002 been delivered?"),
    ("ada", "Remember that my door code is on the side gate."),
    ("cleo", "Thanks, that's all for today."),
]

Conversation = tuple[Scenario, list[str]]
"""A scenario, and the name of each of its runs."""


def _numbered(scenarios: list[Scenario]) -> Iterator[Conversation]:
    numbers = count(1)
    for scenario in scenarios:
        yield scenario, [f"{next(numbers):02}" for _ in scenario.says]


ALL = list(_numbered([*TUNING, *(Scenario(text, who, [text], {}) for who, text in _PLAIN)]))
# Whole conversations go to one side, since a follow-up gives away the message before it.
# The two named here are shown in a project lesson, so they cannot be held out.
HELD_OUT = [one for one in ALL[::2] if one[0].name not in ("eligible", "amount in words")]
TO_STUDY = [one for one in ALL if one not in HELD_OUT]


async def play(
    model: BaseChatModel,
    conversations: Sequence[Conversation],
    prompt_for: Callable[[list[dict]], str] | None = None,
) -> AsyncIterator[Run]:
    """`prompt_for` is given a customer's orders, and gives the front desk's system prompt."""
    async with sample_desk(model, form=None) as desk:
        for scenario, names in conversations:
            sql = "SELECT id, item, total, note FROM orders WHERE customer = :who ORDER BY id"
            orders = desk.db.run(sql, who=scenario.customer)
            prompt = prompt_for(orders) if prompt_for else team.FRONT_DESK_PROMPT
            with patch.object(team, "FRONT_DESK_PROMPT", prompt):
                await run_scenario(desk, scenario)
            turns = desk.db.run("SELECT id FROM turns ORDER BY created")
            for name, row in zip(names, turns, strict=True):
                turn, root = inbox.get_turn(desk.db, row["id"]), turn_run(desk.db, row["id"])
                assert root
                root.name, root.details["answer"] = name, turn["answer"]
                run = Run(root)
                run.about["Receipt"] = turn["receipt"]
                yield run
