"""A check's own A2A agent, served on loopback, so that a learner's client code meets a real one."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from a2a.types import AgentCard
from langchain_core.messages import AIMessage
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

from workshop.a2a.client import RemoteAgent, connect
from workshop.a2a.server import agent_app
from workshop.app.serving import serve_in_thread


@asynccontextmanager
async def served_agent(
    card: AgentCard,
    answer: Callable[[str], str],
    checkpointer: BaseCheckpointSaver | None = None,
    **handler_options: Any,
) -> AsyncIterator[RemoteAgent]:
    """`answer` is given a task's text. It may `interrupt` to ask, and an empty answer fails the task.

    After the block, the agent is down.
    """

    def work(state: MessagesState) -> dict[str, Any]:
        return {"messages": [AIMessage(answer(state["messages"][-1].text))]}

    builder = StateGraph(MessagesState).add_node("work", work).add_edge(START, "work")
    graph = builder.compile(checkpointer or InMemorySaver())
    served = serve_in_thread(lambda url: agent_app(card, graph, url, **handler_options))
    try:
        yield await connect(served.url)
    finally:
        served.stop()
