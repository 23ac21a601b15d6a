"""An agent that pays, served by the A2A SDK in a way that the test chooses."""

import asyncio
from contextlib import contextmanager

from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentInterface
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from starlette.applications import Starlette

from workshop import agent_card, call, scripted
from workshop.a2a.executor import GraphExecutor
from workshop.app.serving import serve_in_thread

CARD = "/.well-known/agent-card.json"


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
