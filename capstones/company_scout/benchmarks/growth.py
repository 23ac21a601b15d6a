"""A whole batch of 30 companies, against one of 300.

Time is CPU time of the agents and their sources, which other load on the machine hardly changes.
It leaves out the start and the first request, whose fixed cost would flatter the ratio.
Memory is those processes' summed resident size when the batch ends.
"""

import asyncio
import os
import sys
import tempfile
import time
from pathlib import Path

import psutil

from company_scout.sample_web import server as sample_web
from company_scout.team import prepare, start_team
from workshop.app import serve_in_thread

COPIES = 10
NOISE = 1.1


async def batch(folder: Path, copies: int) -> tuple[float, float]:
    companies = sample_web.load(copies)
    web = serve_in_thread(lambda _: sample_web.build_app(companies))
    config = prepare(folder) / "team.toml"
    unlimited = config.read_text().replace("calls = 2000", "calls = 99999")
    config.write_text(unlimited.replace("dollars = 2.00", "dollars = 999"))
    (folder / "staff_history.csv").write_text(sample_web.staff_export(companies))
    team = await start_team(folder, web.url)
    await team.ask("Research Alderpoint")
    host = psutil.Process(team.host.pid)
    processes = [host, *host.children(recursive=True)]

    def cpu() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    cpu_before, began = cpu(), time.perf_counter()
    await team.ask("Find companies that fit")
    await team.ask("Who shares clients with whom?")
    seconds, wall = cpu() - cpu_before, time.perf_counter() - began
    megabytes = sum(process.memory_info().rss for process in processes) / 1e6
    assert [*team.catalogue.stages().values()] == ["checked"] * len(companies)
    team.host.stop()
    web.stop()
    print(f"{len(companies)} companies: {seconds:.1f} s of CPU, {wall:.1f} s, {megabytes:.0f} MB")
    return seconds, megabytes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ.update(WORKSHOP_HOME=scratch, WORKSHOP_MODEL="practice", REDIS_URL="")
        small, large = (asyncio.run(batch(Path(scratch, str(n)), n)) for n in (1, COPIES))
    slower, larger = large[0] / small[0], large[1] / small[1]
    print(
        f"{COPIES} times the companies: {slower:.1f} times the CPU, {larger:.2f} times the memory"
    )
    sys.exit(max(slower, larger) > COPIES * NOISE)
