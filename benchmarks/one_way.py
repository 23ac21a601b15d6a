"""Runs the default task in one style, with a JSON line after each: python one_way.py STYLE TASKS"""

import asyncio
import json
import sqlite3
import sys
import time
from contextlib import AsyncExitStack, closing, nullcontext

import plain_sdks
import psutil

from workshop.processes import collect_garbage_less_often
from workshop.settings import home
from workshop.system.team import DEFAULT_TASK, running_team


def megabytes() -> float:
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(process.memory_full_info().pss for process in family) / 1e6


async def main(style: str, tasks: int) -> None:
    async with AsyncExitStack() as stack:
        if style == "ours":
            collect_garbage_less_often()  # as the command does
            agent = (await stack.enter_async_context(running_team())).orchestrator
            from workshop import trace as watch
        else:
            agent, watch = await plain_sdks.orchestrator(style, stack), nullcontext
        for number in range(1, tasks + 1):
            began = time.perf_counter()
            with watch() as run:
                result = await agent.ainvoke({"messages": [DEFAULT_TASK]})
            report = {"seconds": time.perf_counter() - began, "at": time.time()}
            answer = result["messages"][-1].text
            assert answer.endswith(f"1. {'langgraph'[::-1]} and 60"), answer
            assert run is None or len({step.pid for step in run.steps}) == 6
            if number in (100, 1000):
                report["megabytes"] = megabytes()
            print(json.dumps(report), flush=True)
            with closing(sqlite3.connect(home() / "notes.db")) as db, db:
                db.execute("DELETE FROM notes")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
