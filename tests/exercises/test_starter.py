import os
import shutil
import subprocess
import sys

import httpx
import pytest
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCard, AgentInterface
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt
from starlette.applications import Starlette
from support.processes import eventually, free_port, running
from support.provider import provider

from workshop import call, load_script, scripted
from workshop.exercises.kit.sample_tools import double
from workshop.paths import SOLUTIONS


@pytest.mark.slow
def test_the_starter_runs_on_its_own(tmp_path):
    folder = shutil.copytree(SOLUTIONS / "07_orchestrator/starter", tmp_path / "starter")
    assert not any("workshop" in path.read_text() for path in folder.glob("*.py"))
    port = free_port()
    log = tmp_path / "log"
    with provider() as model, log.open("w") as output:
        env = {**os.environ, "OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "none"}
        command = [sys.executable, "specialist.py", "openai:m", str(port)]
        with running(command, cwd=folder, env=env, stderr=output):
            assert eventually(lambda: "running on" in log.read_text(), 90), log.read_text()
            task, url = "Count the words in 'a b c'", f"http://127.0.0.1:{port}"
            command = [sys.executable, "lead.py", "openai:m", task, url]
            assert subprocess.check_output(command, cwd=folder, env=env, text=True) == "3\n"


async def test_the_starters_guard_refuses_only_a_repeat():
    guard = load_script(SOLUTIONS / "07_orchestrator/starter/guard.py").refuse_repeats
    model = scripted([*(call("double", number=n) for n in (1, 2, 1)), "Done."])
    run = await create_agent(model, [double], middleware=[guard]).ainvoke({"messages": ["Go."]})
    results = [message.text[:5] for message in run["messages"] if message.type == "tool"]
    assert results == ["2", "4", "Error"]


@pytest.mark.parametrize(
    ("typed", "result"),
    [("green", "Ordered green."), ("", "Error: the specialist did not finish. No colour given.")],
)
async def test_the_starter_relays_a_question_and_a_failures_reason(monkeypatch, typed, result):
    @tool
    def order() -> str:
        """Order a crate."""
        if not (colour := interrupt("Which colour?")):
            raise RuntimeError("No colour given.")
        return f"Ordered {colour}."

    asked, folder, url = [], SOLUTIONS / "07_orchestrator/starter", "http://127.0.0.1"
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr("builtins.input", lambda question: asked.append(question) or typed)
    model = scripted([call("order"), lambda results: results[0]])
    agent = create_agent(model, [order], checkpointer=InMemorySaver())
    interface = AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
    card = AgentCard(name="crates", description="Orders.", supported_interfaces=[interface])
    executor = load_script(folder / "specialist.py").Executor(agent)
    handler = DefaultRequestHandler(executor, InMemoryTaskStore(), card)
    app = Starlette(routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")])
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http:
        delegate = await load_script(folder / "lead.py").tool_for(url, http)
        assert await delegate.ainvoke({"task": "Order a crate."}) == result
    assert asked == ["crates asks: Which colour? "]
