"""Research with five lookups of 200 ms each, against the same five one after another.

Both go through real MCP servers on stdio. Only the research graph also saves what it finds.
"""

import asyncio
import os
import tempfile
import time
from pathlib import Path

from company_scout.agents.context import AgentContext
from company_scout.agents.lookups import open_sources
from company_scout.agents.workflow import Research, build_workflow
from company_scout.config import Config, Member
from company_scout.facts import Candidate, Findings

ROUNDS = 7
SLOW_SOURCE = """
import asyncio
from mcp.server.fastmcp import FastMCP
from company_scout.facts import Fact, Findings
from company_scout.sources.source_settings import source_settings

async def look_up(company: str, website: str) -> Findings:
    await asyncio.sleep(0.2)
    return Findings(facts=[Fact(field="staff", value=5, url=website, date="2026-01-01")])

mcp = FastMCP(log_level="WARNING")
for name in source_settings()["tools"]:
    mcp.add_tool(look_up, name)
mcp.run()
"""
TOOLS = [["core_facts"], ["core_facts"], ["core_facts", "history"], ["history"]]  # as by default


async def measure(folder: Path) -> float:
    (folder / "slow.py").write_text(SLOW_SOURCE)
    members = {
        f"s{n}": Member(module="slow.py", settings={"tools": t}) for n, t in enumerate(TOOLS)
    }
    context = AgentContext(folder, Config(agents={}, sources=members))
    context.catalogue.add([Candidate(name="A", website="http://a.example")])
    sources = await open_sources(folder, context.config)
    workflow = build_workflow(context, sources)

    async def research() -> None:
        await workflow.ainvoke(Research("A", "http://a.example"))

    async def in_turn() -> None:
        for source in sources:
            for tool in source.tools or []:
                await source.call(tool, {"company": "A", "website": "http://a.example"}, Findings)

    best = {research: float("inf"), in_turn: float("inf")}
    for _ in range(ROUNDS):
        for way in best:
            began = time.perf_counter()
            await way()
            best[way] = min(best[way], time.perf_counter() - began)
    assert len(context.catalogue.company("A").facts) == 5
    await asyncio.gather(*(source.session.close() for source in sources))
    print(f"research {best[research]:.3f} s, one after another {best[in_turn]:.3f} s")
    return best[research] / best[in_turn]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ.update(WORKSHOP_HOME=scratch, WORKSHOP_MODEL="practice")
        ratio = asyncio.run(measure(Path(scratch)))
    print(f"ratio {ratio:.2f}")
