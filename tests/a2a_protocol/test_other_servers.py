"""Agents that are served in other ways than ours: older cards, REST, early replies and approvals."""

import asyncio
import json
from contextlib import contextmanager

import pytest
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentInterface
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from starlette.applications import Starlette

from workshop import WorkshopError, agent_card, call, connect, scripted
from workshop.a2a.executor import GraphExecutor
from workshop.app.serving import serve_in_thread

CARD = "/.well-known/agent-card.json"


class EndsItsStreamEarly(DefaultRequestHandler):
    async def on_message_send_stream(self, params, context):
        params.configuration.return_immediately = True
        yield await self.on_message_send(params, context)


@contextmanager
def serving(
    binding="JSONRPC", path=CARD, streams=True, handler=DefaultRequestHandler, middleware=()
):
    @tool
    async def pay(cents: int) -> str:
        """Pay."""
        await asyncio.sleep(0.3)
        return f"Paid {cents}."

    def build(url):
        model = scripted([call("pay", cents=5), lambda results: results[0]])
        agent = create_agent(model, [pay], middleware=middleware, checkpointer=InMemorySaver())
        card = agent_card("till", "Pays.", [])
        card.capabilities.streaming = streams
        interface = AgentInterface(url=url, protocol_binding=binding, protocol_version="1.0")
        card.supported_interfaces.append(interface)
        requests = handler(GraphExecutor(agent, "till"), InMemoryTaskStore(), card)
        routes = (
            create_rest_routes(requests)
            if binding == "HTTP+JSON"
            else create_jsonrpc_routes(requests, "/")
        )
        return Starlette(routes=[*create_agent_card_routes(card, card_url=path), *routes])

    served = serve_in_thread(build)
    try:
        yield served.url
    finally:
        served.stop()


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ({"streams": False}, ""),
        ({"handler": EndsItsStreamEarly}, ""),
        ({"path": "/.well-known/agent.json"}, ""),
        ({}, CARD),
        ({"binding": "HTTP+JSON"}, ""),
    ],
    ids=["no stream", "short stream", "older card", "card's address", "rest"],
)
async def test_it_answers(options, ending):
    with serving(**options) as url:
        answer = await (await connect(url + ending)).ask("Go.")
    assert (answer.state, answer.text) == ("completed", "Paid 5.")


@pytest.mark.parametrize(
    ("options", "said"), [({"binding": "GRPC"}, "offers GRPC"), ({"path": "/card"}, "status 404")]
)
async def test_it_says_what_it_found(options, said):
    with serving(**options) as url, pytest.raises(WorkshopError, match=said):
        await connect(url)


EDIT = {"type": "edit", "edited_action": {"name": "pay", "args": {"cents": 2}}}


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("Approve.", "Paid 5."),
        ("No, too much", "too much"),
        (json.dumps({"decisions": [EDIT]}), "Paid 2."),
    ],
    ids=["approve", "reject", "edit"],
)
async def test_approval_middleware_behind_our_executor(reply, said):
    with serving(middleware=[HumanInTheLoopMiddleware({"pay": True})]) as url:
        remote = await connect(url)
        asked = await remote.ask("Go.")
        assert (asked.state, asked.text[:24]) == ("input_required", "May I run pay(cents=5)? ")
        unclear = await remote.ask("yes, but less", task_id=asked.task_id)
        assert (unclear.state, unclear.text) == (asked.state, asked.text)
        answer = await remote.ask(reply, task_id=asked.task_id)
    assert said in answer.text and ("Paid" in answer.text) == ("Paid" in said)
