import pytest
from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from workshop import WorkshopError
from workshop.app import answer_approval, trim_history


def test_history_loses_old_turns_and_unanswered_calls_but_never_the_current_turn():
    old = [HumanMessage("old"), AIMessage("x" * 40_000)]
    cut_off = AIMessage("", tool_calls=[{"name": "add", "args": {}, "id": "1"}])
    recent, now = HumanMessage("recent"), HumanMessage("now")
    assert trim_history([*old, recent, cut_off, now]) == [recent, now]
    assert trim_history([recent, *old], max_tokens=1) == old


def test_a_second_click_does_not_answer_the_next_request():
    builder = StateGraph(dict).add_node("ask", lambda _: {"said": [interrupt(1), interrupt(2)]})
    graph = builder.add_edge(START, "ask").compile(InMemorySaver())
    config = {"configurable": {"thread_id": "a"}}

    def click(shown, decision):
        state = graph.get_state(config)
        return graph.invoke(
            answer_approval(state, lambda one: one.value == shown, decision), config
        )

    graph.invoke({}, config)
    click(1, True)
    with pytest.raises(WorkshopError, match="no longer waiting"):
        click(1, True)
    assert click(2, False) == {"said": [True, False]}
