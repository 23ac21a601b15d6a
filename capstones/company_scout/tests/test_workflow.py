"""The research graph, on sources that are served from the test itself."""

import asyncio
import threading

import pytest
from mcp.server.fastmcp import FastMCP
from support.provider import failing, provider

from company_scout.agents.context import AgentContext
from company_scout.agents.lookups import open_sources
from company_scout.agents.workflow import Research, build_workflow
from company_scout.config import Config
from company_scout.facts import Candidate, Findings
from company_scout.sources import answer_engine
from company_scout.sources.addresses import FetchError
from workshop import WorkshopError
from workshop.app import serve_in_thread


@pytest.fixture
def context_with(tmp_path):
    served = []

    def context(*sources, **settings):
        for tools in sources:
            mcp = FastMCP(stateless_http=True, json_response=True, log_level="WARNING")
            for name, run in tools.items():
                mcp.add_tool(run, name)
            served.append(serve_in_thread(lambda _, mcp=mcp: mcp.streamable_http_app()))
        members = {f"s{n}": {"url": f"{one.url}/mcp"} for n, one in enumerate(served)}
        made = AgentContext(tmp_path, Config(agents={}, sources=members, **settings))
        made.catalogue.add([Candidate(name="A", website="http://a.example")])
        return made

    yield context
    for one in served:
        one.stop()


async def research(context):
    sources = await open_sources(context.folder, context.config)
    try:
        await build_workflow(context, sources).ainvoke(Research("A", "http://a.example"))
    finally:
        await asyncio.gather(*(source.session.close() for source in sources))
    return context.catalogue.company("A")


async def test_five_lookups_are_all_under_way_at_once(context_with, fact):
    everyone = threading.Barrier(5, timeout=60)

    async def meet(company: str, website: str) -> Findings:
        await asyncio.to_thread(everyone.wait)
        return Findings(facts=[fact("staff", 5)])

    both = {"core_facts": meet, "history": meet}
    company = await research(context_with(both, both, {"core_facts": meet}))
    assert (len(company.facts), company.problems, company.stage) == (5, [], "researched")


async def test_core_facts_are_saved_while_history_is_still_awaited(context_with, fact):
    async def history(company: str, website: str) -> Findings:
        while context.catalogue.company("A").believed("founded") != 2001:
            await asyncio.sleep(0.02)
        return Findings(facts=[fact("staff", 5, year=2025)])

    def core_facts(company: str, website: str) -> Findings:
        return Findings(facts=[fact("founded", 2001)])

    context = context_with({"core_facts": core_facts, "history": history})
    assert (await research(context)).history("staff") == {2025: 5}


async def test_a_fact_without_a_source_is_refused(context_with):
    def unsourced(company: str, website: str):
        return '{"facts": [{"field": "staff", "value": 5, "date": "2026-01-01"}]}'

    company = await research(context_with({"core_facts": unsourced}))
    assert company.facts == [] and "facts.0.url" in company.problems[0]


async def test_a_source_that_hangs_counts_as_down(context_with):
    async def hang(company: str, website: str) -> Findings:
        await asyncio.Event().wait()

    company = await research(context_with({"history": hang}, lookup_seconds=0.1))
    assert company.problems == ["s0: No answer within 0.1 seconds."]


async def test_an_eleventh_tool_is_refused(context_with):
    context = context_with(
        *[dict.fromkeys(["candidates", "core_facts", "history"], lambda: "")] * 4
    )
    with pytest.raises(WorkshopError, match="12 tools"):
        await open_sources(context.folder, context.config)


async def test_the_answer_engine_on_the_real_web_needs_its_key_and_sends_it(monkeypatch):
    with provider(failing(401, "Bad key")) as server:
        monkeypatch.setenv("PERPLEXITY_BASE_URL", server.root)
        answer_engine._client.cache_clear()
        with pytest.raises(FetchError, match="Set PERPLEXITY_API_KEY"):
            await answer_engine.history("A", "a.example")
        monkeypatch.setenv("PERPLEXITY_API_KEY", "made-up")
        with pytest.raises(FetchError, match="401. Check PERPLEXITY_API_KEY"):
            await answer_engine.history("A", "a.example")
    [request] = server.seen
    assert (request.path, request.body["model"]) == ("/v1/responses", "perplexity/sonar")
    assert request.headers["authorization"] == "Bearer made-up"
