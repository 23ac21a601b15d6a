"""Made the ZIP files beside it. Run it in an empty folder with a release's Python, and zip `home`."""

import asyncio
import os
from importlib.util import find_spec
from pathlib import Path

os.environ.update(WORKSHOP_HOME=str(Path("home").resolve()), ANALYST_CODE_SECONDS="600")

from local_analyst import scripted
from local_analyst.conversation import Conversation
from local_analyst.toolbox import open_tools
from workshop import home


async def visit():
    [plot, _] = scripted.TABLE_QUESTIONS
    table, articles = Path("table.csv"), Path("list.csv")
    table.write_text("a;day\n1,5;01/02/2025\n2,5;03/04/2025\n")
    articles.write_text("title,authors\n" + "".join(f"Paper {n},Ann; Bo\n" for n in range(5)))
    chat = Conversation(await open_tools(), "old")
    for approved in (False, True):
        await chat.decide((await chat.ask(plot)).proposal.ticket, approved)
    await chat.attach(articles, "articles")
    if find_spec("workshop.app"):  # f469ff9 has no job queue
        from workshop.app import JobQueue

        await chat.attach(table, options={"dates": "day-first"})
        jobs = JobQueue(home("local_analyst") / "jobs.sqlite")
        jobs.submit("old", plot, lambda job: None).ended.result()
    else:
        await chat.attach(table)


asyncio.run(visit())
