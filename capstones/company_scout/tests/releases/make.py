"""Made the ZIP files beside it. Run it in an empty folder with a release's Python, and zip `sample`."""

import asyncio
from importlib.util import find_spec
from pathlib import Path

from company_scout.team import invented_web, prepare, start_team


async def visit(folder):
    profile = prepare(folder) / "acquirer.toml"
    profile.write_text(profile.read_text("utf-8").replace("Meridian Group", "Mine"), "utf-8")
    team = await start_team(folder, invented_web())
    reply = await team.ask("Score Cobaltine")
    (folder / "reply.txt").write_text(reply, "utf-8")
    if find_spec("workshop.app"):  # f469ff9 has no job queue
        from workshop.app import JobQueue

        saved = {"state": "completed", "text": reply, "company": "Cobaltine Systems"}
        saved |= {"task": None, "conversation": None}
        jobs = JobQueue(folder / "jobs.sqlite")
        jobs.submit("old", "Score Cobaltine", lambda job: saved).ended.result()


asyncio.run(visit(Path("sample")))
