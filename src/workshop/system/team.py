"""The finished system, put together from the lessons' own scripts."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workshop.environment import prepare_environment
from workshop.models.local import shared_server
from workshop.paths import MINE_VARIABLE, course_folder, script
from workshop.processes.servers import RESTART_VARIABLE, Server, keep_running, spawn, stop_servers
from workshop.settings import read_settings

DEFAULT_TASK = 'Reverse "langgraph", compute 15 * 4, save a note with both, then list the notes.'

TEAM_RUN = "course_team"
"""In a run's details: it used this team, whose tools `workshop view` can therefore start."""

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
    """Use each of the learner's scripts that passes its check. Yields each file and its status."""
    from workshop.exercises.catalogue import exercises
    from workshop.exercises.judge import judge

    passed = []
    for exercise in exercises().values():
        if exercise.file in PARTS:
            verdict = judge(exercise, course_folder() / "modules" / exercise.file)
            passed += [exercise.file] * (verdict.status == "passed")
            yield exercise.file, verdict.status
    os.environ[MINE_VARIABLE] = ",".join(passed)


@dataclass(frozen=True)
class Team:
    """The orchestrator, and the parts that it is made of."""

    model: Any
    notes: list[Any]
    specialists: list[Any]
    orchestrator: Any


def _remote_specialists() -> dict[str, str]:
    settings = read_settings()
    urls = {name: settings.get(f"WORKSHOP_{name.upper()}_URL") for name in SPECIALISTS}
    return {name: url for name, url in urls.items() if url}


@contextmanager
def _local_specialists() -> Iterator[dict[str, Server]]:
    prepare_environment()
    shared_server.ensure_downloaded(read_settings())
    names = {name: path for name, path in SPECIALISTS.items() if name not in _remote_specialists()}
    if OWN_SPECIALIST in os.environ.get(MINE_VARIABLE, ""):
        names["mine"] = OWN_SPECIALIST
    try:
        servers = {name: spawn(script(path)) for name, path in names.items()}
        shared_server.prepare(read_settings())  # a local model loads while they do their imports
        yield servers
    finally:
        stop_servers()


async def _addresses(servers: dict[str, Server]) -> dict[str, str]:
    local = {name: (await server.ready()).url for name, server in servers.items()}
    return local | _remote_specialists()


@asynccontextmanager
async def running_team(server_file: Path | None = None) -> AsyncIterator[Team]:
    """The orchestrator in this process, with its servers and specialists in theirs."""
    with _local_specialists() as servers:
        # Imported only now, while the specialists are doing their own slow imports.
        from workshop.mcp.session import release_all
        from workshop.models.factory import chat_model
        from workshop.processes.loading import load_script

        try:
            model, lesson = chat_model(), load_script(script(ORCHESTRATOR))
            notes, urls = await asyncio.gather(lesson.notes_tools(), _addresses(servers))
            specialists = await lesson.discover(urls.values())
            if server_file:
                from workshop.mcp.third_party import load_server_file

                notes += await load_server_file(server_file, beside=notes + specialists)
            orchestrator = lesson.build_orchestrator(model, notes, specialists)
            yield Team(model, notes, specialists, orchestrator)
        finally:
            await release_all()


@asynccontextmanager
async def team_tools() -> AsyncIterator[list[Any]]:
    """The tools of the orchestrator and of its specialists."""
    from langchain_mcp_adapters.client import MultiServerMCPClient
    from langchain_mcp_adapters.tools import load_mcp_tools

    from workshop.mcp.session import hold, stdio

    async with running_team() as team:
        servers: Any = {name: stdio(script(f"05_mcp/{name}_server.py")) for name in SPECIALISTS}
        client = MultiServerMCPClient(servers)
        sessions = await asyncio.gather(*(hold(client, name) for name in servers))
        inner = [tool for session in sessions for tool in await load_mcp_tools(session)]
        yield [*team.notes, *team.specialists, *inner]


async def serve_system(
    announce: Callable[[dict[str, str]], None], server_file: Path | None = None
) -> None:
    """Keep every part up as a server of its own: three A2A agents, and math over MCP's HTTP."""
    with _local_specialists() as servers:
        math_mcp = spawn(script(MATH_SERVER), "--port", "0")
        flags = [f"--specialist={url}" for url in (await _addresses(servers)).values()]
        flags += [f"--mcp={server_file}"] if server_file else []
        orchestrator = spawn(script(ORCHESTRATOR), *flags, env={RESTART_VARIABLE: "30"})
        servers = {"orchestrator": orchestrator, **servers, "math_mcp": math_mcp}
        addresses = await _addresses(servers)
        if server_file:
            from workshop.mcp.third_party import repeat_notices

            repeat_notices(orchestrator.log())
        announce(addresses)
        await asyncio.gather(*map(keep_running, servers.values()))
