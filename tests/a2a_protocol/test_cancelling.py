"""A caller that gives up takes its remote tasks with it."""

import asyncio
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from support.processes import running

from workshop import connect, start

pytestmark = pytest.mark.slow

ODD_AGENT = Path(__file__).parents[1] / "support/odd_agent.py"
CALLER = """
import asyncio, sys
from langchain.agents import create_agent
from workshop import call, connect, scripted

async def main():
    tool = (await connect(sys.argv[1])).as_tool()
    model = scripted([[call(tool.name, task="sleep"), call(tool.name, task="sleep")]])
    await create_agent(model, [tool]).ainvoke({"messages": ["Go."]})

asyncio.run(main())
"""


def states(url):
    request = {"jsonrpc": "2.0", "id": 1, "method": "ListTasks", "params": {}}
    reply = httpx.post(url, json=request, headers={"A2A-Version": "1.0"}, trust_env=False)
    tasks = reply.json()["result"].get("tasks", [])
    return [task["status"]["state"].removeprefix("TASK_STATE_") for task in tasks]


async def until(url, expected):
    async with asyncio.timeout(120):
        while states(url) != expected:
            await asyncio.sleep(0.1)


async def test_cancelling_the_caller_cancels_the_remote_task():
    url = (await start(ODD_AGENT)).url
    asking = asyncio.create_task((await connect(url)).ask("sleep"))
    await until(url, ["WORKING"])
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking
    assert states(url) == ["CANCELED"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
async def test_ctrl_c_cancels_every_remote_task_before_the_caller_ends():
    url = (await start(ODD_AGENT)).url
    with running([sys.executable, "-c", CALLER, url], stderr=subprocess.DEVNULL) as caller:
        await until(url, ["WORKING"] * 2)
        caller.send_signal(signal.SIGINT)
        caller.wait(60)
    assert states(url) == ["CANCELED"] * 2


async def test_cancelling_a_task_cancels_the_task_that_it_delegated(tmp_path):
    url = (await start(ODD_AGENT)).url
    (tmp_path / "lead.py").write_text(
        "from langchain.agents import create_agent\n"
        "from workshop import agent_card, call, connect, scripted, serve_agent\n"
        "async def build():\n"
        f"    tool = (await connect({url!r})).as_tool()\n"
        "    return create_agent(scripted([call(tool.name, task='sleep')]), [tool])\n"
        "serve_agent(agent_card('lead', 'Delegates.', []), build)\n"
    )
    asking = asyncio.create_task((await connect((await start(tmp_path / "lead.py")).url)).ask("Go"))
    await until(url, ["WORKING"])
    asking.cancel()
    await until(url, ["CANCELED"])
