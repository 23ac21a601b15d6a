"""An MCP server for one table at a time: its profile, and the code agent."""

import asyncio
from functools import lru_cache
from pathlib import Path

from mcp.server.fastmcp import FastMCP
from mcp.types import CallToolResult

from local_analyst import scripted
from local_analyst.coding.agent import code_agent
from local_analyst.coding.analysis import Analysis
from local_analyst.paths import SAMPLE_TABLE, keep_figure
from local_analyst.report import Evidence, Report
from local_analyst.tables import charts, wording
from local_analyst.tables.options import Options, saved_with
from local_analyst.tables.profile import profile as profile_of
from local_analyst.tables.reading import read_data_cells, read_table

mcp = FastMCP("data", log_level="WARNING")

MAX_NAMES, MAX_NAME_CHARACTERS = 40, 60
MAX_WAITING = 8
"""Each holds a table in memory, and a user may never decide."""
waiting: dict[str, Analysis] = {}


@mcp.tool()
async def profile(table: str) -> CallToolResult:
    """Profile, describe or summarise the user's table or data file: types, missing values,
    outliers and correlations."""
    return (await asyncio.to_thread(_profile, Path(table))).for_mcp()


@mcp.tool()
async def analyse_table(question: str, table: str) -> CallToolResult:
    """Analyse the user's table with pandas code, to answer an open question about its data:
    compare groups, rank, average, filter rows, follow a trend, or plot a chart."""
    return await _advance(await asyncio.to_thread(_begin, question, Path(table)))


@mcp.tool()
async def decide(ticket: str, approved: bool) -> CallToolResult:
    """Pass on the user's decision about proposed code. Never offer this tool to a model."""
    analysis = waiting.pop(ticket, None)
    if analysis is None:
        gone = "That code is no longer waiting, as happens after a restart. Please ask again."
        return Report(f"Error: {gone}").for_mcp()
    return await _advance(analysis) if approved else analysis.reject().for_mcp()


@mcp.tool()
async def column_names(table: str) -> str:
    """The names of the table's first columns, for the manager's prompt."""
    return await asyncio.to_thread(_column_names, Path(table), saved_with(Path(table)))


@lru_cache  # an upload never changes, since its folder is named after its content
def _column_names(file: Path, options: Options) -> str:
    names = list(read_data_cells(file, options).texts)
    shown = ", ".join(repr(name[:MAX_NAME_CHARACTERS]) for name in names[:MAX_NAMES])
    return shown + " and more" * (len(names) > MAX_NAMES)


def _profile(file: Path) -> Report:
    table = read_table(file)
    found = profile_of(table)
    rows = [wording.HEADINGS, *wording.column_rows(found)]
    evidence = [Evidence("rows", wording.headline(table.name, found), rows)]
    if observations := wording.observations(found):
        evidence.append(Evidence("text", "", "\n".join(observations)))
    if png := charts.draw(table.frame, found):
        evidence.append(Evidence("figure", "How each column's values are spread", keep_figure(png)))
    return Report(wording.as_text(table.name, found), evidence)


def _begin(question: str, file: Path) -> Analysis:
    table = read_table(file)
    is_sample = file.read_bytes() == SAMPLE_TABLE.read_bytes()
    model = scripted.model_for(question, scripted.TABLE_QUESTIONS if is_sample else {})
    return Analysis(code_agent(model, table), question, scripted.author())


async def _advance(analysis: Analysis) -> CallToolResult:
    report = await asyncio.to_thread(analysis.advance)
    if report.proposal:
        waiting[report.proposal.ticket] = analysis
        if len(waiting) > MAX_WAITING:
            waiting.pop(next(iter(waiting))).reject()
    return report.for_mcp()


if __name__ == "__main__":
    mcp.run()
