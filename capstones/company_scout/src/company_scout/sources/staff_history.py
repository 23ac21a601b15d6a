"""MCP source: staff by year, from a data provider's CSV export."""

from functools import lru_cache
from pathlib import Path

from mcp.server.fastmcp import FastMCP

from company_scout.facts import Fact, Findings, host_of
from company_scout.sources.source_settings import source_settings
from company_scout.sources.staff_csv import read_export
from workshop.errors import WorkshopError

mcp = FastMCP("staff_history", log_level="WARNING")


@mcp.tool()
def history(company: str, website: str, doubt: str = "") -> Findings:
    """The last headcount of each year."""
    path = Path(source_settings().get("csv", "staff_history.csv")).expanduser()
    if not path.is_file():
        raise WorkshopError(f"There is no {path}. Add it, or take this source out of team.toml.")
    return Findings(facts=_export(path, path.stat().st_mtime_ns).get(host_of(website), []))


@lru_cache(maxsize=1)
def _export(path: Path, _changed: int) -> dict[str, list[Fact]]:
    return read_export(path)


if __name__ == "__main__":
    mcp.run()
