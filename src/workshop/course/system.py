"""The finished system, put together from the lessons' own scripts."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from workshop.paths import MINE_VARIABLE, course_folder, script
from workshop.runtime.servers import Server, spawn, stop_servers

DEFAULT_TASK = 'Reverse "langgraph", compute 15 * 4, save a note with both, then list the notes.'

ORCHESTRATOR = "07_orchestrator/orchestrator.py"
MATH_SERVER = "05_mcp/math_server.py"
SPECIALISTS = {"math": "06_a2a/math_agent.py", "text": "06_a2a/text_agent.py"}
OWN_SPECIALIST = "07_orchestrator/my_specialist.py"
PARTS = [
    MATH_SERVER,
    "05_mcp/text_server.py",
    "05_mcp/notes_server.py",
    *SPECIALISTS.values(),
    ORCHESTRATOR,
    OWN_SPECIALIST,
]


def use_own_scripts() -> Iterator[tuple[str, str]]:
    """Switch to each of the learner's scripts that passes its check, and say how each fared."""
    from workshop.course.catalogue import exercises
    from workshop.course.judge import judge

    passed = []
    for exercise in exercises().values():
        if exercise.file in PARTS:
            verdict = judge(exercise, course_folder() / "modules" / exercise.file)
            passed += [exercise.file] * (verdict.status == "passed")
            yield exercise.file, verdict.status
    os.environ[MINE_VARIABLE] = ",".join(passed)


@contextmanager
def _specialists() -> Iterator[dict[str, Server]]:
    names = dict(SPECIALISTS)
    if OWN_SPECIALIST in os.environ.get(MINE_VARIABLE, ""):
        names["mine"] = OWN_SPECIALIST
    try:
        yield {name: spawn(script(path)) for name, path in names.items()}
    finally:
        stop_servers()


async def _addresses(servers: dict[str, Server]) -> dict[str, str]:
    return {name: (await server.ready()).url for name, server in servers.items()}


@asynccontextmanager
async def running_orchestrator() -> AsyncIterator[Any]:
    """The orchestrator in this process, with its servers and specialists in theirs."""
    with _specialists() as servers:
        # Imported only now, while the specialists are doing their own slow imports.
        from workshop.models.factory import chat_model
        from workshop.runtime.held_mcp import release_all
        from workshop.runtime.loading import load_script

        try:
            model, orchestrator = chat_model(), load_script(script(ORCHESTRATOR))
            notes, urls = await asyncio.gather(orchestrator.notes_tools(), _addresses(servers))
            specialists = await orchestrator.discover(urls.values())
            yield orchestrator.build_orchestrator(model, notes, specialists)
        finally:
            await release_all()


@asynccontextmanager
async def served_system() -> AsyncIterator[dict[str, Server]]:
    """Every part as a server of its own: three A2A agents, and the math server over HTTP."""
    with _specialists() as servers:
        math_mcp = spawn(script(MATH_SERVER), "--port", "0")
        urls = await _addresses(servers)
        flags = [f"--specialist={url}" for url in urls.values()]
        servers = {"orchestrator": spawn(script(ORCHESTRATOR), *flags), **servers}
        servers["math_mcp"] = math_mcp
        await _addresses(servers)
        yield servers
