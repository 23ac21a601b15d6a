"""An imitation of Perplexity's API that knows only the invented companies. Its prices are invented."""

from dataclasses import replace
from typing import Any

from company_scout.sample_web.sites import money
from company_scout.sample_web.truth import LATEST, Invented

NEWS, DATED = "trade-news.example", "2026-02-10"


def article(true: Invented, looking_harder: bool = False) -> tuple[list[str], list[str]]:
    """The core facts and the history that the trade press has on a company."""
    if "obscure" in true.quirks:
        return [], []
    c = true if looking_harder and "slip" in true.quirks else replace(true, **true.engine)
    core = [f"**Founded:** {c.founded}"] * bool(c.founded)
    core += [f"**Revenue in {LATEST}:** US{money(c.revenue or 0)}"] * bool(c.revenue)
    core += [f"**Employees:** about {c.staff}"] * bool(c.staff)
    core += [f"**CEO:** {name}" for name, _ in c.leaders[:1]]
    past = {**true.past("revenue"), LATEST: c.revenue} if c.revenue else {}
    return core, [f"Revenue in {year}: US{money(value or 0)}" for year, value in past.items()]


def response(true: Invented | None, question: str) -> dict[str, Any]:
    core, past = article(true, "Verify" in question) if true else ([], [])
    lines = [f"- {line}[1]" for line in (core if "Founded" in question else past)]
    # An answer engine's own guess, with no citation. It must not become a fact.
    text = "\n".join(lines or ["Revenue is probably around $3 million."])
    urls = [f"http://{NEWS}/{true.host}"] if true and lines else []
    asked, said = len(question) // 4, len(text) // 4
    cost = {"input_cost": asked / 1e6, "output_cost": said / 1e6, "tool_calls_cost": 0.005}
    results = [
        {"id": 1, "title": "Trade news", "snippet": "", "url": url, "date": DATED} for url in urls
    ]
    message = {"id": "invented", "role": "assistant", "status": "completed"}
    return {
        "id": "invented",
        "object": "response",
        "model": "perplexity/sonar",
        "created_at": 0,
        "status": "completed",
        "output": [
            {"type": "search_results", "results": results},
            {"type": "message", **message, "content": [{"type": "output_text", "text": text}]},
        ],
        "usage": {
            "input_tokens": asked,
            "output_tokens": said,
            "total_tokens": asked + said,
            "cost": {**cost, "currency": "USD", "total_cost": sum(cost.values())},
        },
    }
