"""Running tasks through the configured model, in the set-up of each one's module."""

import asyncio
import os
import re
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from langchain_core.tools import tool
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools
from langgraph.checkpoint.memory import InMemorySaver

from workshop.errors import describe
from workshop.mcp.session import hold, stdio
from workshop.models.factory import chat_model
from workshop.paths import script
from workshop.processes.loading import load_script
from workshop.system.evaluation_tasks import Task
from workshop.system.team import Team, running_team
from workshop.tracing.collect import trace

Asker = Callable[[str, str], Awaitable[str]]
"""Takes a text and a conversation's id, and gives the answer."""


@dataclass(frozen=True)
class Score:
    module: str
    task: str
    answer: str
    used: list[str]
    right_answer: bool
    right_path: bool
    seconds: float
    tokens_in: int
    tokens_out: int


async def run_tasks(tasks: Sequence[Task]) -> AsyncIterator[Score]:
    await chat_model().ainvoke("Say OK.")  # a wrong key should fail once, not once for each task
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["WORKSHOP_HOME"] = home  # so that no task touches the user's notes
        async with running_team() as team:
            askers = await _askers(team)
            for task in tasks:
                yield await score(task, askers[task.module])


async def score(task: Task, ask: Asker) -> Score:
    thread, began = str(uuid4()), time.perf_counter()
    turn_began, finished = time.time(), False
    with trace() as run:
        try:
            if task.before:
                await ask(task.before, thread)
                turn_began = time.time()
            answer, finished = await ask(task.text, thread), True
        except Exception as error:
            answer = describe(error)
    used = [s.name for s in run.steps if s.kind in ("tool", "call") and s.start >= turn_began]
    return Score(
        task.module,
        task.text,
        answer,
        used,
        right_answer=finished and _words(task.answer) <= _words(answer),
        right_path=sorted(used) == sorted(task.tools.split()),
        seconds=time.perf_counter() - began,
        tokens_in=sum(step.tokens_in for step in run.steps),
        tokens_out=sum(step.tokens_out for step in run.steps),
    )


def _words(text: str) -> set[str]:
    plain = re.sub(r"(?<=\d),(?=\d{3})|(?<=\d)\.0+\b", "", text.lower())
    return set(re.findall(r"-?\d+(?:\.\d+)?|[^\W\d_]+", plain))


async def _askers(team: Team) -> dict[str, Asker]:
    servers = {name: stdio(script(f"05_mcp/{name}_server.py")) for name in ("math", "text")}
    client = MultiServerMCPClient(dict(servers))
    math, text = [await load_mcp_tools(await hold(client, name)) for name in servers]
    build_graph = load_script(script("03_stategraph/agent_graph.py")).build_graph

    def graph(tools: list[Any]) -> Asker:
        return _asking(build_graph(team.model, tools, InMemorySaver()))

    # Modules 01 to 04 have these tools in the notebook. A model is sent the same either way.
    simple = graph([one for one in math if one.name in ("add", "multiply")])
    everything = graph([*math, *text, *team.notes])
    return {
        "01": simple,
        "02": _react(team.model),
        "03": simple,
        "04": everything,
        "05": everything,
        "06": graph(team.specialists),
        "07": _asking(team.orchestrator),
    }


def _asking(agent: Any) -> Asker:
    async def ask(text: str, thread: str) -> str:
        config = {"configurable": {"thread_id": thread}}
        result = await agent.ainvoke({"messages": [("user", text)]}, config)
        return str(result["messages"][-1].text)

    return ask


def _react(model: Any) -> Asker:
    lesson = load_script(script("02_hand_built_react/react_agent.py"))
    traced = {name: tool(function) for name, function in lesson.TOOLS.items()}

    async def ask(text: str, _thread: str) -> str:
        return await asyncio.to_thread(
            lesson.react, model, text, act=lambda name, args: traced[name].invoke(args), say=str
        )

    return ask
