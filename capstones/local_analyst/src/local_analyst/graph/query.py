"""Running a query that needs no approval: the guard, then read-only mode, in a limited process."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from local_analyst.graph.guard import only_reading
from local_analyst.graph.store import SIZES
from local_analyst.limits import Limits, run_limited
from workshop import WorkshopError

RUNNER = Path(__file__).with_name("runner.py")
MAX_ROWS = 100


@dataclass(frozen=True)
class Rows:
    columns: list[str]
    rows: list[list[Any]]
    cut: bool
    """There were more than MAX_ROWS."""


def query_limits() -> Limits:
    return Limits.from_settings("QUERY", seconds=20, megabytes=1000)


def run_query(database: Path, query: str, limits: Limits | None = None) -> Rows:
    """A process can always be stopped. The database's own timeout cannot interrupt every step."""
    job = {"database": str(database.resolve()), "query": only_reading(query)}
    limits = limits or query_limits()
    with tempfile.TemporaryDirectory(prefix="analyst-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        written = json.dumps({**job, "max_rows": MAX_ROWS, "sizes": SIZES})
        (scratch / "job.json").write_text(written, encoding="utf-8")
        run_limited(RUNNER, scratch, limits)
        outcome = json.loads((scratch / "outcome.json").read_text(encoding="utf-8"))
    if "error" in outcome:
        raise WorkshopError(outcome["error"])
    return Rows(**outcome)
