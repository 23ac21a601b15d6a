"""Makes the saved runs of module 01 and of the talk again.

    WORKSHOP_MODEL=local uv run --extra local python scripts/record_runs.py [NAME]...

The runs that show the model's template and odds, and the desk's, need the local model. The others
play the course's recordings of it. Read the lessons' prose against whatever comes out.
"""

import asyncio
import os
import sys
import tempfile
from pathlib import Path

from langchain.agents import create_agent
from langchain_core.tools import tool
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools

from support_desk.client import Client, approve
from support_desk.testing import sample_desk
from support_desk.turn_run import turn_run
from workshop import chat_model, hold, load_run, recorded, script, stdio, trace, what_if
from workshop.models import model_name
from workshop.paths import SOLUTIONS
from workshop.system.desk import configured_model
from workshop.tracing import Run, load_runs, save_runs

MODULE_01 = SOLUTIONS / "01_agent_loop/runs/inside.json"
TALK = SOLUTIONS / "07_orchestrator/runs/talk.json"
QUESTION = "What is 7394826 times 582047?"
REPLAYED = "SmolLM3-3B's recorded replies. The times and token counts are not its own."


@tool
def multiply(a: int, b: int) -> int:
    """Multiply two numbers."""
    return a * b


def labelled(run: Run, model: str = "") -> Run:
    for step in run.steps:
        step.process = "notebook" if step.process == Path(__file__).stem else step.process
    run.about["Model"] = model or f"{model_name()}, recorded"
    return run


async def guess() -> list[Run]:
    with trace("guess") as run:
        await chat_model().ainvoke(f"{QUESTION} Answer with the number alone.", max_tokens=30)
    return [labelled(run)]


async def loop() -> list[Run]:
    with trace("loop") as run:
        await create_agent(chat_model(), [multiply]).ainvoke({"messages": [QUESTION]})
    changed = await what_if(labelled(run), 2, result="42")
    changed.root.name = "what if"
    return [run, changed]


async def mcp() -> list[Run]:
    client = MultiServerMCPClient({"math": stdio(script("05_mcp/math_server.py"))})
    agent = create_agent(recorded(), await load_mcp_tools(await hold(client, "math")))
    with trace("mcp") as run:
        await agent.ainvoke({"messages": ["What is (3 + 5) * 12?"]})
    return [labelled(run, REPLAYED)]


async def team() -> list[Run]:
    saved = Path(os.environ["WORKSHOP_HOME"], "demo.json")
    command = ["-c", "from workshop.cli.main import main; main()", "demo", "--recorded"]
    demo = await asyncio.create_subprocess_exec(sys.executable, *command, "--save", saved)
    await demo.wait()
    (run := load_run(saved)).root.name = "team"
    return [labelled(run, REPLAYED)]


async def desk() -> list[Run]:
    async with sample_desk(configured_model()) as running:
        turn = await Client(running).send("ada", "Refund order 1002.")
        await Client(running).wait("ada", turn)
        for request in await Client(running).approvals(turn):
            await Client(running).decide(request["id"], approve(request))
        await Client(running).wait("ada", turn)
        root = turn_run(running.db, turn)
    assert root
    root.name = "desk"
    return [labelled(Run(root))]


async def main(names: list[str]) -> None:
    runs = {run.root.name: run for run in load_runs(TALK)} if TALK.exists() else {}
    for record in (guess, loop, mcp, team, desk):
        if record.__name__ in names or not names:
            runs |= {run.root.name: run for run in await record()}
            save_runs(TALK, list(runs.values()))
    save_runs(MODULE_01, [runs["guess"], runs["loop"]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["WORKSHOP_HOME"] = home
        asyncio.run(main(sys.argv[1:]))
