"""The scoring agent. It reads acquirer.toml afresh each time, so an edit needs no restart."""

import re
from dataclasses import asdict

from company_scout.agents.agent import Agent, Skill
from company_scout.agents.context import AgentContext
from company_scout.agents.status import report
from company_scout.replies import Reply
from company_scout.score import read_acquirer, score, unmatched_terms
from company_scout.scorecard import caveats

BEST = 5
LIST_LENGTH = re.compile(
    r"(?i)(?<=top )[1-9]\d*\b|(?<=best )[1-9]\d*\b|\b[1-9]\d*(?= best| compan)"
)


async def build(context: AgentContext) -> Agent:
    async def score_one(name: str) -> Reply:
        company, acquirer = context.catalogue.company(name), read_acquirer(context.folder)
        report(f"Scoring {company.name}")
        result = score(company, acquirer)
        lines = [
            f"{company.name} scores {result.points:g} of {result.out_of:g} for {acquirer.name}.",
            *(f"- {x.criterion}, {x.points:g} of {x.out_of:g}: {x.reason}" for x in result.lines),
            *caveats(company),
        ]
        return {"text": "\n".join(lines), **asdict(result)}

    async def rank(request: str) -> Reply:
        acquirer = read_acquirer(context.folder)
        checked = [one for one in context.catalogue.companies() if one.stage == "checked"]
        if not checked:
            return "Nothing is researched yet. Ask me to find companies that fit."
        report(f"Ranking {len(checked)} companies")
        scored = sorted(((score(c, acquirer), c) for c in checked), key=lambda x: -x[0].points)
        asked = LIST_LENGTH.search(request)
        lines = [
            f"{place}. {company.name}: {result.points:g} of {result.out_of:g}"
            + " (partial)" * bool(company.problems)
            + " (flagged)" * bool(company.flags)
            for place, (result, company) in enumerate(scored[: int(asked[0]) if asked else BEST], 1)
        ]
        lines += [
            f"No company names {term!r}, which acquirer.toml wants. Check its spelling."
            for term in unmatched_terms(checked, acquirer)
        ]
        return "\n".join([f"The best fits for {acquirer.name}, of {len(checked)}:", *lines])

    return Agent(
        "scoring",
        "Scores companies against the acquirer's profile.",
        [
            Skill(
                "score",
                "Score one company, and explain each point.",
                score_one,
                ["one-company", "score", "rate", "fit", "match", "scorecard"],
            ),
            Skill(
                "rank",
                "Rank the companies that are already researched.",
                rank,
                ["request", "rank", "ranking", "best", "top", "shortlist", "companies fit"],
            ),
        ],
    )
