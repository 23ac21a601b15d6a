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
from company_scout.agents.scoring import LIST_LENGTH
from company_scout.agents.status import report
from company_scout.agents.vetting import vet, vet_the_rest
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
        skills = await self._skills()
        company = await self._company(request.text, list(skills.values()))
        skill = await self._choose(request.text, company, list(skills.values()))
        if skill is None and company:
            raise Question(
                f"What would you like for {company}? I can research it, score it, draft an "
                "approach, or find who shares its clients."
            )
        if skill is None:
            menu = "\n".join(f"- {one.description}" for one in skills.values())
            raise Question(f"What would you like? This is what the team can do:\n{menu}")
        if "one-company" in skills[skill].tags and not company:
            raise Question(
                "Which company? Give a name from the catalogue, or a new company's web address."
            )
        return {"skill": skill, "company": company}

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
        about_one = {"one-company", "any-company"} & {*(await self._skills())[request.skill].tags}
        company = request.company if about_one else None
        request_and_reply = {"request": request.text, "company": company, "reply": request.reply}
        verdict = await self.registry.ask("answers", request_and_reply)
        notes = [
            f"The {name} agent did not answer, and was left out." for name in self.registry.absent
        ]
        if request.skill in ("scout", "rank"):
            asked = LIST_LENGTH.sub("", request.text.partition("\n")[0])
            if unread := routing.unread_words(asked, list((await self._skills()).values())):
                notes.append(
                    f"I rank by acquirer.toml alone, and did not use these words: {', '.join(unread[:12])}. "
                    "To change what counts, edit that file."
                )
        if not (isinstance(verdict, Verdict) and verdict.yes):
            why = verdict.reason if isinstance(verdict, Verdict) else "Its verdict was unclear."
            notes.append(f"The check agent doubts that this answers your request. {why}")
        return {"reply": "\n\n".join([request.reply, *notes]).strip()}

    async def _company(self, text: str, skills: list[AgentSkill]) -> str | None:
        """The company in the newest line, or in an earlier one if that only says "score it"."""
        catalogue = self.context.catalogue
        for line in text.splitlines():
            if new := routing.new_company_in(line):
                return catalogue.add([new])[0]
            if not catalogue.stages():
                await self.registry.ask("discover")
            company = routing.company_in(line, catalogue.stages())
            if company or routing.unread_words(line, skills):  # perhaps a name that we lack
                return company
        return None

    async def _skills(self) -> dict[str, AgentSkill]:
        skills = [*OWN_SKILLS, *(remote.skill for remote in await self.registry.skills())]
        return {skill.id: skill for skill in skills if "internal" not in skill.tags}

    async def _choose(self, text: str, company: str | None, skills: list[AgentSkill]) -> str | None:
        if company and routing.words_of(text) in routing.words_of(company):
            return None  # a bare name: even a model could only guess
        if llm := self.context.llm():
            try:
                return await routing.skill_by_model(llm, text, skills)
            except ModelOutputError as error:
                report(f"Routing by rules, because {error}")
        # After a question, the user's newest line may be a whole new request.
        chosen = (routing.skill_by_rules(line, company, skills) for line in text.splitlines())
        return next(filter(None, chosen), None)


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
        return {"text": done["reply"], "company": done["company"], "skill": done["skill"]}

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
