"""How the rules read pages that were not written for them. This measures, and sets no target."""

import tomllib
from pathlib import Path

from bs4 import BeautifulSoup

from company_scout.extraction.rules import extract_by_rules
from company_scout.facts import Page, today
from company_scout.sources.page_text import page_text

if __name__ == "__main__":
    pages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["pages"]
    true, found = set(), set()
    for one in pages:
        company, text = one["company"], page_text(BeautifulSoup(one["html"], "lxml"))
        facts = extract_by_rules(Page(url="http://a.example/", date=today(), text=text), company)
        found |= {(company, fact.field, fact.value) for fact in facts}
        true |= {(company, field, x) for field, values in one["true"].items() for x in values}
    for verdict, statements in (("Missed", true - found), ("Wrong", found - true)):
        for company, field, value in sorted(statements, key=str):
            print(f"{verdict}: {company}, {field}: {value}")
    print(
        f"{len(pages)} pages: found {len(true & found)} of {len(true)} true facts, "
        f"and {len(found - true)} wrong ones"
    )
