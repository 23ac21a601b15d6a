"""One company, laid out for the chat, the page and the spreadsheet."""

from dataclasses import asdict
from typing import Any

from company_scout.company import Company, shown
from company_scout.facts import FIGURES, Fact
from company_scout.score import Acquirer, score

CLAIMS = {"service": "Services", "industry": "Industries"}
NAMES = {"leader": "Leaders", "client": "Clients", "partner": "Partners"}


def caveats(company: Company) -> list[str]:
    """What a reader must know before trusting the rest."""
    lines = [f"Partial: {problem}" for problem in company.problems]
    lines += [f"Flagged: {flag.field}. {flag.reason}" for flag in company.flags]
    lines += [
        f"Flagged once, and gone when fetched again: {flag.reason}"
        for flag in company.cleared_flags
    ]
    lines += [f"Note: {fact.value}" for fact in company.named("note")]
    return list(dict.fromkeys(lines))


def describe(company: Company) -> str:
    lines = [company.name]
    for field in FIGURES:
        said = "unknown"
        if figure := company.figure(field):
            sources = ", ".join(dict.fromkeys(fact.source for fact in figure.agreeing))
            said = f"{shown(field, figure.value)} ({sources})"
            said += " (flagged)" * bool(company.doubts(field))
            against = [f"{f.source} says {shown(field, f.value)}" for f in figure.conflicting]
            said += "".join(f"; but {words}" for words in dict.fromkeys(against))
        lines.append(f"- {field.capitalize()}: {said}")
    for field, title in CLAIMS.items():
        graded = [f"{claim.fact.value} ({claim.grade})" for claim in company.claims(field)]
        lines.append(f"- {title}: {shown(field, graded)}")
    for field, title in NAMES.items():
        lines.append(f"- {title}: {shown(field, [str(f.value) for f in company.named(field)])}")
    how = f"Extraction: {'; '.join(company.extraction) or 'none'}."
    return "\n".join([*lines, *caveats(company), how])


def row(company: Company, acquirer: Acquirer) -> dict[str, Any]:
    """A line of the catalogue."""
    return {
        "name": company.name,
        "website": company.website,
        "score": score(company, acquirer).points if company.stage == "checked" else None,
        **company.summary(),
        "flags": [f"{flag.field}: {flag.reason}" for flag in company.flags],
        "partial": company.problems,
        "extraction": company.extraction,
        **company.usage.model_dump(),
    }


def scorecard(company: Company, acquirer: Acquirer) -> dict[str, Any]:
    facts: dict[str, list[dict[str, Any]]] = {}
    for field in FIGURES:
        facts[field.capitalize()] = entries = []
        if figure := company.figure(field):
            entries.append(_entry(figure.agreeing, "flagged" if company.doubts(field) else ""))
            entries[0]["value"] = shown(field, figure.value)
            entries += [_entry([fact], "conflict") for fact in figure.conflicting]
    for field, title in CLAIMS.items():
        facts[title] = [_entry([claim.fact], claim.grade) for claim in company.claims(field)]
    for field, title in NAMES.items():
        facts[title] = [_entry([fact]) for fact in company.named(field)]
    return {
        "name": company.name,
        "website": company.website,
        "score": asdict(score(company, acquirer)) if company.stage == "checked" else None,
        "facts": facts,
        "history": {
            field: [
                {"year": year, "value": value, "label": shown(field, value)}
                for year, value in company.history(field).items()
            ]
            for field in ("staff", "revenue")
        },
        "caveats": caveats(company),
        "extraction": company.extraction,
        "usage": str(company.usage),
    }


def _entry(facts: list[Fact], mark: str = "") -> dict[str, Any]:
    sources = {f.url: f.model_dump(include={"source", "url", "date", "quote"}) for f in facts}
    value = shown(facts[0].field, facts[0].value)
    return {"value": value, "mark": mark, "sources": list(sources.values())}
