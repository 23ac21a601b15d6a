"""The research agent: finds candidates, runs the workflow, and answers from what it saved."""

import asyncio
from functools import partial

from company_scout.agents.agent import Agent, Skill
from company_scout.agents.context import AgentContext
from company_scout.agents.lookups import Source, open_sources
from company_scout.agents.status import report
from company_scout.agents.workflow import Research, build_workflow
from company_scout.facts import Candidates
from company_scout.replies import Reply
from company_scout.scorecard import describe
from company_scout.store.links import sharing
from workshop.errors import WorkshopError

MAX_PAIRS = 10
MAX_NAMES = 5


async def build(context: AgentContext) -> Agent:
    catalogue, sources = context.catalogue, await open_sources(context.folder, context.config)
    workflow = build_workflow(context, sources)

    async def fetch(name: str, again: bool = False) -> Reply:
        company = catalogue.company(name)
        doubt = " ".join(dict.fromkeys(flag.reason for flag in company.flags)) if again else ""
        report(f"Asking {len(sources)} sources about {company.name}{' again' * again}")
        done = await workflow.ainvoke(Research(company.name, company.website, doubt))
        failed = sorted({lookup.source for lookup in done["lookups"] if lookup.failure})
        return {"facts": sum(len(lookup.facts) for lookup in done["lookups"]), "failed": failed}

    async def discover(_: str) -> Reply:
        report("Reading the partner directories")
        known, found = len(catalogue.stages()), await asyncio.gather(*map(_candidates, sources))
        catalogue.add(company for one in found for company in one.companies)
        total = len(catalogue.stages())
        new = f", {total - known} of them new" if total > known else ""
        problems = [f"Not read: {why}" for one in found for why in one.missed.values()]
        if not total and not problems:
            problems = ["Add a directory to team.toml, or give me a company's web address."]
        return "\n".join([f"Candidates: {total}{new}.", *problems])

    async def candidates(_: str) -> Reply:
        counted, names = await discover(""), list(catalogue.stages())
        more = f" and {len(names) - MAX_NAMES} more" if len(names) > MAX_NAMES else ""
        return f"{counted}\n{', '.join(names[:MAX_NAMES])}{more}".strip()

    async def profile(name: str) -> Reply:
        return describe(catalogue.company(name))

    async def shared(kind: str, name: str) -> Reply:
        pairs = await asyncio.to_thread(sharing, catalogue, kind, name)
        lines = [f"- {a} and {b}: {', '.join(things)}" for a, b, things in pairs[:MAX_PAIRS]]
        if len(pairs) > MAX_PAIRS:
            lines.append(f"...and {len(pairs) - MAX_PAIRS} more pairs.")
        among = f"among the companies researched so far{f', with {name}' if name else ''}"
        return "\n".join([f"Shared {kind} links {among}:", *(lines or ["none."])])

    def link_skill(kind: str, plural: str) -> Skill:
        tags = [f"{verb} {noun}" for verb in _SHARE for noun in (kind, plural)]
        tags = ["any-company", *tags, f"{plural} in common"]
        about = f"Say who shares {plural} with whom."
        return Skill(f"shared_{plural}", about, partial(shared, kind), tags)

    about = ["one-company", "about", "describe", "profile", "revenue", "staff", "employees"]
    about += ["founded", "leads", "ceo", "services", "clients", "industries", "who is", "who are"]
    return Agent(
        "research",
        "Gathers sourced facts about companies.",
        [
            Skill("describe", "Tell what is known about one company.", profile, about),
            Skill("candidates", "List the candidates, without research.", candidates, _DISCOVER),
            link_skill("client", "clients"),
            link_skill("partner", "partners"),
            link_skill("industry", "industries"),
            Skill("discover", "Add the directories' new companies, and count them.", discover),
            Skill("fetch", "Ask every source about the named company.", fetch),
            Skill("fetch_again", "The same, passing on its flags.", partial(fetch, again=True)),
        ],
    )


_SHARE = ("share", "shares", "shared", "same", "shares its", "shares a", "share a")
_DISCOVER = ("discover", "candidates", "directories")


async def _candidates(source: Source) -> Candidates:
    try:
        if await source.has_tool("candidates"):
            return await source.call("candidates", {}, Candidates)
    except WorkshopError as error:
        return Candidates(missed={source.name: f"{source.name}: {error}"})
    return Candidates()
