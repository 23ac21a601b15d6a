"""The step view shows what really crossed each wire."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt
from support.dialects import DIALECTS
from support.listening import listening, multiplier
from support.provider import failing, provider, use

from support_desk.step_view.messages import reply_of
from support_desk.step_view.packing import unpack
from support_desk.step_view.page import view_data
from workshop import WorkshopError, agent_card, chat_model, connect, hold, load_run, trace
from workshop.a2a import agent_app
from workshop.app import serve_in_thread
from workshop.models import providers


@tool
def multiply(a: int, b: int) -> int:
    """Multiply two numbers."""
    return a * b


def shown(run, tmp_path, kind=None):
    """The frames that the page is given, from a run that was saved and loaded."""
    run.save(tmp_path / "run.json")
    frames = unpack(view_data([load_run(tmp_path / "run.json").root]))[-1]["runs"][0]["frames"]
    return [frame for frame in frames if kind in (None, frame["kind"])]


@pytest.mark.extras
@pytest.mark.parametrize("name", DIALECTS)
async def test_a_request_is_what_the_provider_received(course, tmp_path, name):
    pytest.importorskip(providers.PROVIDERS[name].package)
    question = {"messages": ["6 * 7"]}
    with provider(DIALECTS[name]) as server, trace() as run:
        use(course, server.root, f"{name}:m")
        agent = create_agent(chat_model(), [multiply], system_prompt="Be brief.")
        agent.invoke(question)
        await agent.ainvoke(question)
        list(agent.stream(question, stream_mode="messages"))
    calls = shown(run, tmp_path, "model")
    assert len(calls) == 6
    assert [call["request"] for call in calls] == [request.body for request in server.seen]
    prompt = calls[1]["prompt"]
    assert [m["role"] for m in prompt["messages"]] == ["system", "user", "assistant", "tool"]
    assert prompt["tools"][0]["function"]["description"] == "Multiply two numbers."
    assert calls[0]["reply"]["calls"] == [{"name": "multiply", "args": {"a": 6, "b": 7}}]


@pytest.mark.parametrize("file", ["/home/ada/m.gguf", r"C:\Users\ada\m.gguf"])
def test_a_local_models_folder_is_not_kept(file):
    assert reply_of(AIMessage("", response_metadata={"model_name": file}))["model"] == "m"


def test_a_call_that_failed_keeps_its_request(course, tmp_path):
    with provider(failing(400, "No.")) as server, pytest.raises(WorkshopError), trace() as run:
        use(course, server.url)
        chat_model().invoke("Hello")
    [call] = shown(run, tmp_path, "model")
    assert call["failed"] and call["request"] == server.seen[0].body


async def test_mcp_and_a2a_messages_are_what_the_servers_received_and_sent(tmp_path):
    wires = {"MCP": ([], []), "A2A": ([], [])}
    tools_server = serve_in_thread(lambda _: listening(multiplier(), *wires["MCP"]))
    client = MultiServerMCPClient({"m": {"transport": "http", "url": f"{tools_server.url}/mcp"}})
    inner = create_agent(chat_model(), await load_mcp_tools(await hold(client, "m")))
    card = agent_card("math", "Does arithmetic: multiply.", [])
    server = serve_in_thread(lambda url: listening(agent_app(card, inner, url), *wires["A2A"]))
    try:
        outer = create_agent(chat_model(), [(await connect(server.url)).as_tool()])
        with trace() as run:
            await outer.ainvoke({"messages": ["What is 6 * 7?"]})
    finally:
        server.stop()
        tools_server.stop()
    for protocol, (received, sent) in wires.items():
        frames = shown(run, tmp_path, protocol)
        requests = [f["message"] for f in frames if f["outward"] and "GET" not in f["message"]]
        assert requests == received
        assert [f["message"] for f in frames if not f["outward"]] == sent
    assert [frame["title"] for frame in shown(run, tmp_path)] == [
        *["fetches the card", "the card", "model asks for ask_math_agent"],
        *["SendStreamingMessage", "task submitted", "task working"],
        *["initialize", "result of initialize", "notifications/initialized"],
        *["tools/list", "result of tools/list", "model asks for multiply"],
        *["tools/call multiply", "result of tools/call", "model answers"],
        *["task working, with a message", "an artifact", "task completed", "model answers"],
    ]


@tool("multiply")
def careful_multiply(a: int, b: int) -> int:
    """Multiply two numbers."""
    interrupt("May I?")
    return a * b


@pytest.mark.parametrize(
    ("tools", "middleware", "answer"),
    [
        ([careful_multiply], [], "yes"),
        (
            [multiply],
            [HumanInTheLoopMiddleware({"multiply": True})],
            {"decisions": [{"type": "approve"}]},
        ),
    ],
)
async def test_an_interrupt_shows_its_question_and_its_answer(tmp_path, tools, middleware, answer):
    agent = create_agent(chat_model(), tools, middleware=middleware, checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "1"}}
    with trace() as run:
        paused = await agent.ainvoke({"messages": ["6 * 7"]}, config)
        await agent.ainvoke(Command(resume=answer), config)
    frames = shown(run, tmp_path)
    assert [f["kind"] for f in frames] == ["model", "interrupt", "interrupt", "tool", "model"]
    assert frames[1]["question"] == paused["__interrupt__"][0].value
    assert frames[2]["answer"] == answer
