import json
import subprocess
import sys
from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools
from support.processes import running, serving

from workshop import chat_model, connect, hold, script, start

pytestmark = pytest.mark.node

HERE = Path(__file__).parent
MATH = [["multiply", {"a": 2.5, "b": 4}], ["divide", {"a": 1, "b": 0}]]


def node(*args):
    return json.loads(subprocess.check_output(["node", *map(str, args)], cwd=HERE, timeout=120))


async def answer(tools, text):
    agent = create_agent(chat_model(), tools).with_config(recursion_limit=10)
    return (await agent.ainvoke({"messages": [text]}))["messages"][-1].text


@pytest.mark.parametrize(
    ("server", "calls", "results"),
    [
        ("math", MATH, ["10.0", "error"]),
        ("text", [["reverse", {"text": "né✓"}]], ["✓én"]),
        ("notes", [["save_note", {"text": "hi"}], ["list_notes", {}]], ["Saved: hi", "1. hi"]),
    ],
)
def test_their_mcp_client_over_stdio(server, calls, results):
    seen = node(
        "mcp_client.js", json.dumps(calls), sys.executable, script(f"05_mcp/{server}_server.py")
    )
    assert seen["results"] == results and calls[0][0] in seen["tools"]


def test_their_clients_against_workshop_serve(course):
    with serving() as (_, urls):
        assert node("mcp_client.js", json.dumps(MATH), urls["math_mcp"])["results"] == [
            "10.0",
            "error",
        ]
        for name, task, said in [
            ("math", "6 * 7", "42"),
            ("text", "Reverse 'ab'", "ba"),
            ("orchestrator", "9 - 4", "5"),
        ]:
            seen = node("a2a_client.js", urls[name], task)
            assert (seen["name"], seen["answer"], seen["state"]) == (
                name,
                said,
                "TASK_STATE_COMPLETED",
            )
            assert (
                seen["events"][:2] == ["task", "statusUpdate"]
                and "artifactUpdate" in seen["events"]
            )


async def test_their_a2a_client_cancels():
    server = await start(HERE.parent / "support/odd_agent.py")
    assert node("a2a_client.js", server.url, "sleep", "cancel")["state"] == "TASK_STATE_CANCELED"


async def test_our_client_uses_server_everything():
    program = HERE / "node_modules/@modelcontextprotocol/server-everything/dist/index.js"
    connection = {"transport": "stdio", "command": "node", "args": [str(program), "stdio"]}
    session = await hold(MultiServerMCPClient({"everything": connection}), "everything")
    assert await answer(await load_mcp_tools(session), 'Echo "hello"') == "Echo: hello"
    assert (await session.list_resources()).resources and (await session.list_prompts()).prompts


async def test_our_client_uses_their_a2a_agent():
    # Given as text, so that its imports are found in this folder's node_modules.
    command = ["node", "--input-type=module", "-e", script("06_a2a/others/crier.js").read_text()]
    with running(command, cwd=HERE, stdout=subprocess.PIPE, text=True) as agent:
        tool = (await connect(agent.stdout.readline().strip())).as_tool()
        assert tool.name == "ask_town_crier_agent"
        assert await answer([tool], "Shout hello") == "SHOUT HELLO!"
