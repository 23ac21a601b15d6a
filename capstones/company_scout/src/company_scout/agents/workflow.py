"""Research as a workflow. What to fetch is known in advance, so no model is asked what to do."""

import operator
from dataclasses import dataclass, field
from typing import Annotated, Any

from langgraph.graph import START, StateGraph
from langgraph.pregel import Pregel
from langgraph.types import Send

from company_scout.agents.context import AgentContext
from company_scout.agents.lookups import Source
from company_scout.agents.status import report
from company_scout.extraction.by_model import extract_by_model
from company_scout.extraction.instructions import without_instructions
from company_scout.extraction.rules import extract_by_rules
from company_scout.facts import Findings, Page
from company_scout.llm import ModelOutputError
from company_scout.store.catalogue import Lookup
from workshop.errors import WorkshopError


@dataclass
class Research:
    company: str
    website: str
    doubt: str = ""
    """A flag's reason, passed to the sources on a second fetch."""
    lookups: Annotated[list[Lookup], operator.add] = field(default_factory=list)
    """The reducer: lookups that end in the same step are joined, and none overwrites another."""


def build_workflow(context: AgentContext, sources: list[Source]) -> Pregel:
    """Core facts are saved as soon as they are in. History is fetched meanwhile, and saved after."""
    trust = [source.name for source in sources]
    core, past = (_ask_every_source(context, sources, tool) for tool in ("core_facts", "history"))

    async def core_facts(research: Research) -> dict[str, Any]:
        lookups = (await core.ainvoke(research))["lookups"]
        context.catalogue.save(research.company, "core", lookups, trust)
        report(f"Saved the core facts of {research.company}")
        return {"lookups": lookups}

    async def history(research: Research) -> dict[str, Any]:
        return {"lookups": (await past.ainvoke(research))["lookups"]}

    async def save_history(research: Research) -> None:
        lookups = [lookup for lookup in research.lookups if lookup.tool == "history"]
        context.catalogue.save(research.company, "researched", lookups, trust)
        report(f"Saved the history of {research.company}")

    graph: Any = StateGraph(Research)
    graph.add_node(core_facts).add_node(history).add_node(save_history)
    graph.add_edge(START, "core_facts").add_edge(START, "history")
    graph.add_edge(["core_facts", "history"], "save_history")
    return graph.compile().with_config(recursion_limit=10)


def _ask_every_source(context: AgentContext, sources: list[Source], tool: str) -> Pregel:
    def fan_out(research: Research) -> list[Send]:
        return [Send("ask", (source, research)) for source in sources]

    async def ask(job: tuple[Source, Research]) -> dict[str, list[Lookup]]:
        source, research = job
        lookup = Lookup(source.name, tool)
        try:
            if not await source.has_tool(tool):
                return {"lookups": [lookup]}  # an empty result clears an earlier failure
            await _look_up(context, source, research, lookup)
        except WorkshopError as error:
            # A failure is a result: raising here would throw away the other sources' work.
            lookup.failure = str(error)
            report(f"{source.name} failed, so the scorecard will be partial")
        return {"lookups": [lookup]}

    graph: Any = StateGraph(Research)
    graph.add_node(ask).add_conditional_edges(START, fan_out, ["ask"])
    return graph.compile().with_config(recursion_limit=5)


async def _look_up(
    context: AgentContext, source: Source, research: Research, lookup: Lookup
) -> None:
    arguments = {"company": research.company, "website": research.website}
    if research.doubt:
        arguments["doubt"] = research.doubt
    lookup.usage.calls = 1  # even if it fails
    found = await source.call(lookup.tool, arguments, Findings)
    lookup.facts, lookup.missed, lookup.usage = found.facts, found.missed, found.usage
    pages = []
    for page, notes in map(without_instructions, found.pages):
        pages.append(page)
        lookup.facts += notes
    if pages:
        await _extract(context, research.company, pages, lookup)
    report(f"{source.name}, {lookup.tool.replace('_', ' ')}: {len(lookup.facts)} found")


async def _extract(context: AgentContext, company: str, pages: list[Page], lookup: Lookup) -> None:
    lookup.extraction = "rules"
    if llm := context.llm():
        try:
            lookup.facts += await extract_by_model(llm, company, pages)
            lookup.extraction = f"LLM ({llm.name})"
            return
        except ModelOutputError as error:
            lookup.extraction = f"rules, because {error}"
        finally:
            lookup.usage += llm.spent
    lookup.facts += [fact for page in pages for fact in extract_by_rules(page, company)]
