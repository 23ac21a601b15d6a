"""The coordinator. Every request takes the same four steps: screen, route, work, verify."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from a2a.types import AgentSkill
from langgraph.graph import START, StateGraph

from company_scout.agents import routing
from company_scout.agents.agent import Agent, Question, Refusal, Skill
from company_scout.agents.context import AgentContext
from company_scout.agents.registry import Registry, number_calls
from company_scout.agents.routing import words_of
from company_scout.agents.scoring import LIST_LENGTH
from company_scout.agents.status import report
from company_scout.agents.vetting import vet, vet_the_rest
from company_scout.facts import Candidate
from company_scout.llm import ModelOutputError
from company_scout.replies import Reply, Verdict, in_words

OWN_SKILLS = [
    AgentSkill(
        id="scout",
        description="Find companies that fit the acquirer: research every new one, then rank.",
        tags=["find", "scout", "batch", "research all", "research every", "go on", "continue"],
    ),
    AgentSkill(
        id="research",
        description="Research one company afresh.",
        tags=["one-company", "research", "look up", "investigate", "refresh", "update"],
    ),
]
"""The two jobs that need several agents in turn."""


@dataclass
class Request:
    text: str
    skill: str = ""
    company: str | None = None
    reply: str = ""


@dataclass
class Coordinator:
    context: AgentContext
    registry: Registry
    one_batch: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def screen(self, request: Request) -> None:
        verdict = await self.registry.ask("screen", request.text)
        if not (isinstance(verdict, Verdict) and verdict.yes):  # anything but a clear yes is a no
            raise Refusal(verdict.reason if isinstance(verdict, Verdict) else in_words(verdict))

    async def route(self, request: Request) -> dict[str, Any]:
        """Code decides whom a request means. Where that is not certain, it asks."""
        skills, catalogue = await self._skills(), self.context.catalogue
        if not catalogue.stages():
            await self.registry.ask("discover")
        skill, named = await self._read(request.text, list(skills.values()))
        lacking = "".join(f"I have no company named “{one}”. " for one in named if not named[one])
        if skill in skills and not routing.takes_company(skills[skill]):
            return {"skill": skill}
        if not (skill in skills or any(named.values())):
            menu = "\n".join(f"- {one.description}" for one in skills.values())
            raise Question(f"{lacking}What would you like? This is what the team can do:\n{menu}")
        if len(named) > 1:
            raise Question(f"{lacking}Which company do you mean: {' or '.join(sorted(named))}?")
        if lacking or not named and "one-company" in skills[skill].tags:
            raise Question(
                f"{lacking}Which company? Give a name from the catalogue, or a new company's web address."
            )
        if skill not in skills:
            raise Question(
                f"What would you like for {next(iter(named))}? I can research it, score it, draft an "
                "approach, or find who shares its clients."
            )
        listed = catalogue.add(Candidate(name=one[:100], website=named[one]) for one in named)
        return {"skill": skill, "company": listed[0] if listed else None}

    async def work(self, request: Request) -> dict[str, str]:
        context, registry, company = self.context, self.registry, request.company
        if request.skill == "scout":
            async with self.one_batch:
                said = [await registry.ask("discover"), await vet_the_rest(context, registry)]
            return {
                "reply": "\n".join(map(in_words, [*said, await registry.ask("rank", request.text)]))
            }
        skill = "describe" if request.skill == "research" else request.skill
        remote = (await registry.everyone_with(skill))[0]
        if company and "one-company" in remote.skill.tags:
            afresh = request.skill == "research"
            if afresh or context.catalogue.company(company).stage != "checked":
                await vet(context, registry, company, afresh)
        own_words = "request" in remote.skill.tags or not remote.takes_skill_calls
        return {"reply": in_words(await remote.ask(request.text if own_words else company or ""))}

    async def verify(self, request: Request) -> dict[str, str]:
        said = {"request": request.text, "company": request.company, "reply": request.reply}
        verdict = await self.registry.ask("answers", said)
        notes = [
            f"The {name} agent did not answer, and was left out." for name in self.registry.absent
        ]
        if request.skill in ("scout", "rank"):
            asked = LIST_LENGTH.sub("", request.text.partition("\n")[0])
            used = [one for one in (await self._skills()).values() if one.id in ("scout", "rank")]
            if unread := routing.unread_words(asked, used):
                notes.append(
                    f"I rank by acquirer.toml alone, and did not use these words: {', '.join(unread[:12])}. "
                    "To change what counts, edit that file."
                )
        if not (isinstance(verdict, Verdict) and verdict.yes):
            why = verdict.reason if isinstance(verdict, Verdict) else "Its verdict was unclear."
            notes.append(f"The check agent doubts that this answers your request. {why}")
        return {"reply": "\n\n".join([request.reply, *notes]).strip()}

    async def _skills(self) -> dict[str, AgentSkill]:
        skills = [*OWN_SKILLS, *(remote.skill for remote in await self.registry.skills())]
        return {skill.id: skill for skill in skills if "internal" not in skill.tags}

    async def _read(self, text: str, skills: list[AgentSkill]) -> tuple[str, dict[str, str]]:
        """The skill, and each company's website by its name.

        After a question, `text` has the user's earlier lines too, newest first.
        """
        hosts, form = self.context.catalogue.hosts(), None
        if llm := self.context.llm():
            try:
                form = await routing.read_by_model(llm, text, skills)
            except ModelOutputError as error:
                report(f"Routing by rules, because {error}")
        names = form.companies if form else None
        lines = [routing.companies_in(line, hosts, skills, names) for line in text.splitlines()]
        latest = lines[0][0]
        # An earlier line counts only if we have its companies. Any other was reported then.
        named = latest or next((found for found, _ in lines if found and all(found.values())), {})
        by_rules = (routing.skill_by_rules(rest, bool(named), skills) for _, rest in lines)
        skill = form.skill if form else next(filter(None, by_rules), "none")
        # For a bare name, even a model could only guess. A batch for one company is a costly slip.
        is_bare = all(words_of(rest) in words_of(" ".join(named)) for _, rest in lines)
        return "none" if is_bare or skill == "scout" and any(latest.values()) else skill, named


async def build(context: AgentContext) -> Agent:
    registry = Registry(
        "coordinator", {name: context.address_of(name) for name in context.config.agents}
    )
    steps = Coordinator(context, registry)
    graph: Any = StateGraph(Request)
    graph.add_sequence([steps.screen, steps.route, steps.work, steps.verify])
    workflow = graph.add_edge(START, "screen").compile().with_config(recursion_limit=10)

    async def serve(text: str) -> Reply:
        number_calls()
        done = await workflow.ainvoke(Request(text))
        return {"text": done["reply"], "company": done.get("company"), "skill": done["skill"]}

    async def vet_afresh(name: str) -> Reply:
        return (await vet(context, registry, name, afresh=True, quietly=True)).model_dump()

    return Agent(
        "coordinator",
        "Finds, researches and scores companies for an acquirer, and drafts an approach.",
        [
            Skill("request", "Any request about companies, in plain words.", serve, ["companies"]),
            Skill("vet", "Research and check the named company again.", vet_afresh),
        ],
    )
