"""Scores the desk by what each conversation changed in the database, and by the facts it gave."""

import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Sequence
from math import comb

from langchain_core.language_models import BaseChatModel

from support_desk.client import Client
from support_desk.demo import reset
from support_desk.memory import recall_facts
from support_desk.reading import Form
from support_desk.resources import Resources
from support_desk.scenario import Scenario
from support_desk.shop import data
from support_desk.shop.team import FORM
from support_desk.testing import sample_desk


def state_changes(before: dict, after: dict) -> dict:
    """Each key whose value differs, with its new value. A key that is gone has None."""
    keys = before | after
    return {key: after.get(key) for key in keys if before.get(key) != after.get(key)}


def pass_hat_k(trials: list[list[bool]], k: int) -> float:
    """The chance that k trials of a scenario all pass, averaged over the scenarios."""
    chances = [comb(sum(passes), k) / comb(len(passes), k) for passes in trials]
    return sum(chances) / len(chances)


async def snapshot(desk: Resources) -> dict:
    facts = {f"facts of {c}": len(await recall_facts(desk.store, c)) for c in data.CUSTOMERS}
    return data.snapshot(desk.db) | facts


async def run_scenario(desk: Resources, scenario: Scenario) -> dict:
    await reset(desk)
    # Nothing is served under /down.
    desk.settings.urls = {scenario.down: f"{desk.url}/down"} if scenario.down else {}
    before, started, client = await snapshot(desk), time.monotonic(), Client(desk)
    answers = [await client.say(scenario.customer, text, scenario.staff) for text in scenario.says]
    changed = state_changes(before, await snapshot(desk))
    missing = [fact for fact in scenario.mentions if not re.search(fact, answers[-1], re.I)]
    steps = desk.db.run("SELECT service, output FROM spans WHERE name = 'chat' ORDER BY started")
    return {
        "scenario": scenario.name,
        "passed": changed == scenario.changes and not missing,
        "expected": scenario.changes,
        "changed": changed,
        "mentions": list(scenario.mentions),
        "missing": missing,
        "asked_staff": len(desk.db.run("SELECT id FROM approvals")),
        "answers": answers,
        "model_calls": [f"{step['service']}: {step['output']}" for step in steps],
        "seconds": round(time.monotonic() - started, 1),
    }


async def evaluate(
    model: BaseChatModel, scenarios: Sequence[Scenario], trials: int = 1, form: Form | None = FORM
) -> AsyncIterator[dict]:
    """Yields each result as it is ready. It uses a database of its own, and never yours."""
    async with sample_desk(model, form=form) as desk:
        for trial in range(1, trials + 1):
            for scenario in scenarios:
                yield {"trial": trial, **await run_scenario(desk, scenario)}


def summarize(results: list[dict]) -> dict:
    by_scenario = defaultdict(list)
    for result in results:
        by_scenario[result["scenario"]].append(result["passed"])
    trials = list(by_scenario.values())
    return {
        "runs": len(results),
        "passed": sum(result["passed"] for result in results),
        "passed_by_doing_nothing": sum(not (r["expected"] or r["mentions"]) for r in results),
        "pass_hat_k": {k: pass_hat_k(trials, k) for k in range(1, min(map(len, trials)) + 1)},
    }
