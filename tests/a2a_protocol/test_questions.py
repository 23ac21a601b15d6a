"""A specialist's questions, through the executor and through `as_tool`."""

import asyncio
from pathlib import Path

import httpx
import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command

from workshop import agent_card, call, connect, scripted, start, trace
from workshop.a2a import Answer, RemoteAgent

ODD_AGENT = Path(__file__).parents[1] / "support/odd_agent.py"
THREAD = {"configurable": {"thread_id": "1"}}
REPLIES = {"Colour?": "green", "Size?": "large"}


def lead(tool, task, checkpointer=None):
    model = scripted([call(tool.name, task=task), lambda results: results[0]])
    return create_agent(model, [tool], checkpointer=checkpointer)


@pytest.mark.slow
async def test_two_questions_are_relayed_to_one_remote_task_across_restarts(tmp_path):
    url = (await start(ODD_AGENT)).url
    tool = (await connect(url)).as_tool()
    given, asked = {"messages": ["Go."]}, []
    for _ in range(3):
        async with AsyncSqliteSaver.from_conn_string(str(tmp_path / "lead.db")) as saver:
            with trace() as traced:
                run = await lead(tool, "two questions", saver).ainvoke(given, THREAD)
        assert [step.kind for step in traced.steps if step.name == tool.name] == ["call"]
        for question in run.get("__interrupt__", []):
            asked.append(question.value)
            given = Command(resume=REPLIES[question.value])
    assert sorted(asked) == ["Colour?", "Size?"]
    assert run["messages"][-1].text == "Colour green, size large."
    listing = {"jsonrpc": "2.0", "id": 1, "method": "ListTasks", "params": {}}
    reply = httpx.post(url, json=listing, headers={"A2A-Version": "1.0"}, trust_env=False)
    assert len(reply.json()["result"]["tasks"]) == 1

    run = await lead(tool, "ask").ainvoke({"messages": ["Go."]})
    assert run["messages"][-1].text.endswith("task is input_required. Which one?")


class Refunds(RemoteAgent):
    """Reads the same request differently each time, and is slower to ask about the first."""

    async def ask(self, text, *, task_id=None):
        if task_id:
            return Answer("completed", f"${task_id}: {text}")
        amount = self._client.pop(0)
        await asyncio.sleep(0.05 if amount == 5 else 0)
        return Answer("input_required", f"Refund ${amount}?", str(amount))


async def test_each_reply_reaches_the_task_that_asked_when_calls_run_in_parallel():
    tool = Refunds(agent_card("refunds", "Refunds.", []), [5, 900, 1, 2], {}).as_tool()
    model = scripted([[call(tool.name, task="my last order")] * 2])
    builder = StateGraph(MessagesState).add_node("tools", ToolNode([tool])).add_edge(START, "tools")
    graph = builder.compile(InMemorySaver())

    run = await graph.ainvoke({"messages": [await model.ainvoke("Go.")]}, THREAD)
    replies = {"Refund $5?": "yes", "Refund $900?": "no"}
    for _ in replies:
        question = run["__interrupt__"][0]
        run = await graph.ainvoke(Command(resume={question.id: replies[question.value]}), THREAD)
        if "__interrupt__" not in run:
            break
    assert [message.text for message in run["messages"][1:]] == ["$5: yes", "$900: no"]
