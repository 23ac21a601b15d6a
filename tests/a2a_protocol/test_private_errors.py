"""An error inside a served agent goes to its log, and none of its text to the caller."""

import httpx
import pytest
from langchain.agents import create_agent
from langchain_core.runnables import RunnableLambda
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools
from support.provider import failing, provider, use

from workshop import agent_card, call, chat_model, hold, scripted, stdio
from workshop.a2a.server import agent_app
from workshop.a2a.tasks import TaskExecutor

PRIVATE = "pool-7.internal"


def crash(_, **options):
    raise OSError(f"No route to {PRIVATE}")


class Crashing(TaskExecutor):
    async def execute(self, context, event_queue):
        await self.open_task(context, event_queue)
        crash(None)


async def all_that_the_caller_gets(inside):
    app = agent_app(agent_card("a", "An agent.", []), inside, "http://agent")
    message = {"messageId": "1", "role": "ROLE_USER", "parts": [{"text": "Hi"}]}
    request = {"jsonrpc": "2.0", "id": 1, "params": {"message": message}}
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http:
        replies = [
            await http.post(
                "http://agent/", json={**request, "method": method}, headers={"A2A-Version": "1.0"}
            )
            for method in ("SendMessage", "SendStreamingMessage")
        ]
    return "".join(reply.text for reply in replies)


@pytest.mark.parametrize("inside", [RunnableLambda(crash), Crashing()], ids=["graph", "executor"])
async def test_an_exception(inside, caplog):
    got = await all_that_the_caller_gets(inside)
    assert "Its log has the reason" in got and PRIVATE not in got
    assert PRIVATE in caplog.text


async def test_a_providers_error_and_the_notices_of_its_retries(course, caplog):
    with provider(failing(500, f"{PRIVATE} is down", retry_after="0")) as server:
        use(course, server.url, "openai:secret-deployment")
        got = await all_that_the_caller_gets(create_agent(chat_model(), []))
    assert "model failed" in got and "Trying again" in got
    assert PRIVATE not in got and "secret-deployment" not in got
    assert PRIVATE in caplog.text


DYING_SERVER = f"""
import os
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("dying")

@mcp.tool()
def look():
    print("No route to {PRIVATE}", flush=True)
    os._exit(1)

mcp.run()
"""


@pytest.mark.processes
async def test_the_log_of_an_mcp_server_that_dies(tmp_path, caplog):
    (tmp_path / "dying.py").write_text(DYING_SERVER)
    client = MultiServerMCPClient({"dying": stdio(tmp_path / "dying.py")})
    tools = await load_mcp_tools(await hold(client, "dying"))
    model = scripted([call("look"), lambda results: results[0]])
    got = await all_that_the_caller_gets(create_agent(model, tools))
    assert "server is not answering" in got and PRIVATE not in got
    assert PRIVATE in caplog.text
