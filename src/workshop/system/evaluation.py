"""`workshop eval`'s cases: each task in the set-up of its module, and how it is scored."""

import asyncio
import os
import re
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, contextmanager
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any
from uuid import uuid4

from langchain_core.tools import tool
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools
from langgraph.checkpoint.memory import InMemorySaver

from workshop.app.measurement import Result
from workshop.errors import describe
from workshop.mcp.session import hold, stdio
from workshop.models.factory import chat_model
from workshop.paths import script
from workshop.processes.loading import load_script
from workshop.system.evaluation_tasks import Task
from workshop.system.team import Team, running_team
from workshop.tracing.collect import Step, trace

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


@contextmanager
def cases_for(tasks: Sequence[Task]) -> Iterator[dict[str, Callable[[], Result]]]:
    """A case for `run_cases` for each task. The system starts when the first of them runs."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, asyncio.Runner() as loop:
        stack = AsyncExitStack()

        async def start() -> dict[str, Asker]:
            await chat_model().ainvoke("Say OK.")  # so that a wrong key fails once, not every task
            os.environ["WORKSHOP_HOME"] = home  # so that no task touches the user's notes
            return await _askers(await stack.enter_async_context(running_team()))

        askers = cache(lambda: loop.run(start()))

        def run(task: Task) -> Result:
            ask = askers()[task.module]
            Path(home, "notes.db").unlink(missing_ok=True)
            return asdict(loop.run(score(task, ask)))

        try:
            yield {task.text: partial(run, task) for task in tasks}
        finally:
            loop.run(stack.aclose())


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
    calls = [s for s in run.steps if s.kind in ("tool", "call") and s.start >= turn_began]
    return Score(
        task.module,
        task.text,
        answer,
        [call.name for call in calls],
        right_answer=finished and _words(task.answer) <= _words(answer),
        right_path=_is_right_path(task, calls),
        seconds=time.perf_counter() - began,
        tokens_in=sum(step.tokens_in for step in run.steps),
        tokens_out=sum(step.tokens_out for step in run.steps),
    )


def _is_right_path(task: Task, calls: list[Step]) -> bool:
    used = [call.name for call in calls]
    if not task.results:
        return sorted(used) == sorted(task.tools.split())
    # Saving is the one call that changes something, so it must happen exactly as often as asked.
    return used.count("save_note") == ("save_note" in task.results) and all(
        any(call.name == tool and _words(words) <= _words(call.output) for call in calls)
        for tool, words in task.results.items()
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
