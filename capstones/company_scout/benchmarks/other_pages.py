"""How the rules, or the model in WORKSHOP_MODEL, read pages that neither was tuned on.

Where the model fails, the rules do not take over as in the app.
"""

import asyncio
import tomllib
from functools import partial
from pathlib import Path

from bs4 import BeautifulSoup

from company_scout.config import Prices
from company_scout.extraction.by_model import extract_by_model
from company_scout.extraction.rules import extract_by_rules
from company_scout.facts import Page, today
from company_scout.llm import ModelOutputError, configured_llm
from company_scout.sources.page_text import page_text
from workshop.app import run_cases


def read(case: dict, runner: asyncio.Runner) -> dict:
    text = page_text(BeautifulSoup(case["html"], "lxml"))
    page, failure = Page(url="http://a.example/", date=today(), text=text), ""
    try:
        if llm := configured_llm(Prices()):
            facts = runner.run(extract_by_model(llm, case["company"], [page]))
            facts = [fact for fact in facts if fact.field != "note"]
        else:
            facts = extract_by_rules(page, case["company"])
    except ModelOutputError as error:
        facts, failure = [], str(error)
    found = {f"{fact.field}: {fact.value}".casefold() for fact in facts}
    true = {f"{field}: {x}".casefold() for field, values in case["true"].items() for x in values}
    return {
        "right": sorted(true & found),
        "missed": sorted(true - found),
        "wrong": sorted(found - true),
        "failure": failure,
    }


if __name__ == "__main__":
    pages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["pages"]
    with asyncio.Runner() as runner:
        cases = {page["company"]: partial(read, page, runner) for page in pages}
        results = run_cases("scout_extraction", cases).values()
    right, missed, wrong = (
        sum(len(r[key]) for r in results) for key in ("right", "missed", "wrong")
    )
    print(
        f"{len(pages)} pages: found {right} of {right + missed} true facts, and {wrong} wrong ones. "
        f"Pages on which it failed: {sum(bool(result['failure']) for result in results)}"
    )
