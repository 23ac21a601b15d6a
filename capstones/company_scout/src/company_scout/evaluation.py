"""Comparing the catalogue with the invented web's true values, which only this file looks up."""

from typing import Any

from company_scout.company import Company
from company_scout.facts import Usage
from company_scout.sample_web.truth import Invented

MIN_ACCURACY = 0.9


def evaluate(companies: list[Company], truth: list[Invented]) -> dict[str, Any]:
    """A list is right only if it is exactly right. A flagged figure counts as not found."""
    found = {company.name: company for company in companies}
    wrong, missed, false_flags, fields = [], [], [], 0
    for true in truth:
        company = found.get(true.name, Company(true.name))
        believed = company.summary()
        for field, value in true.values().items():
            fields += 1
            if true.name not in found or _plain(believed[field]) != _plain(value):
                wrong.append(
                    {"company": true.name, "field": field, "true": value, "got": believed[field]}
                )
        flagged = {flag.field for flag in company.flags + company.cleared_flags}
        missed += [f"{true.name}: {field}" for field in true.planted if field not in flagged]
        false_flags += [f"{true.name}: {field}" for field in flagged - set(true.planted)]
    facts = [fact for company in companies for fact in company.facts]
    result = {
        "accuracy": round(1 - len(wrong) / fields, 4),
        "missed_flags": len(missed),
        "unsourced": sum(not (fact.source and fact.url and fact.date) for fact in facts),
        "false_flags": len(false_flags),
        "planted": sum(len(true.planted) for true in truth),
        "fields": fields,
        "facts": len(facts),
        "wrong": wrong,
        "missed": missed,
        "extraction": sorted({how for company in companies for how in company.extraction}),
        "usage": sum((company.usage for company in companies), Usage()).model_dump(),
        "per_company": {company.name: company.usage.model_dump() for company in companies},
    }
    passed = len(wrong) <= (1 - MIN_ACCURACY) * fields and not (missed or result["unsourced"])
    return {"ok": passed, **result}


def _plain(value: object) -> object:
    return sorted(name.casefold() for name in value) if isinstance(value, list) else value
