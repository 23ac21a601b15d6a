import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

from workshop import (
    RepeatedCallGuard,
    WorkshopError,
    call,
    chat_model,
    load_script,
    script,
    scripted,
)

A, B, FAIL = call("work", job="a"), call("work", job="b"), call("work", job="fail")


@pytest.fixture(params=["create_agent", "module 03"])
def agent_for(request):
    def build(model):
        if request.param == "module 03":
            build_graph = load_script(script("03_stategraph/agent_graph.py")).build_graph
            return build_graph(model, [work], InMemorySaver())
        return create_agent(
            model, [work], middleware=[RepeatedCallGuard()], checkpointer=InMemorySaver()
        )

    @tool
    def work(job: str) -> str:
        """Do a job."""
        build.ran.append(job)
        return "Error: no luck" if job == "fail" else f"did {job}"

    build.ran = []
    return build


def ask(agent, how="invoke"):
    return getattr(agent, how)({"messages": ["Go."]}, {"configurable": {"thread_id": "1"}})


@pytest.mark.parametrize(
    ("turns", "ran"),
    [
        ([A, A], "a"),
        ([A, B, A], "a b a"),  # as in list, save, list
        ([A, B, A, B, A], "a b a"),
        ([FAIL, FAIL, FAIL], "fail fail"),
        ([[A, A]], "a a"),
    ],
)
def test_which_calls_run(agent_for, turns, ran):
    ask(agent_for(scripted([*turns, "Done."])))
    assert agent_for.ran == ran.split()


def test_the_model_is_told_the_result_and_a_new_message_starts_afresh(agent_for):
    agent = agent_for(scripted([A, A, "Done."], repeat=True))
    assert "It returned: did a" in ask(agent)["messages"][-2].text
    ask(agent)
    assert agent_for.ran == ["a", "a"]


async def test_a_model_that_insists_is_stopped(agent_for):
    with pytest.raises(WorkshopError, match=r"kept repeating work\(job='a'\)"):
        await ask(agent_for(scripted([A], repeat=True)), "ainvoke")
    assert agent_for.ran == ["a"]


def test_the_practice_model_does_not_repeat_a_sum():
    multiply = load_script(script("02_hand_built_react/react_agent.py")).multiply
    agent = create_agent(chat_model(), [multiply], middleware=[RepeatedCallGuard()])
    assert agent.invoke({"messages": ["What is 1 * 1 * 1 * 1?"]})["messages"][-1].text == "1"
