"""Checks and hints for the core lesson."""

from collections.abc import Callable
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphRecursionError
from langgraph.graph import END

from workshop.exercises import WatchedModel, Wrong, checks, require, require_equal
from workshop.exercises.kit.sample_tools import double
from workshop.exercises.kit.step_limit import require_step_limit
from workshop.models.reply import call

from .graphs import build_with


@checks(
    nudge='state["messages"] is the conversation. Which of its messages has just been added?',
    approach='Take state["messages"][-1]. Its tool_calls is a list, empty when the model has '
    'answered. Return "tools" or END, which is a constant and has no quotes.',
)
def route(attempt: Callable[..., Any]) -> None:
    asked = AIMessage("Let me see.", tool_calls=[{"name": "double", "args": {}, "id": "call_1"}])
    messages: list[Any] = [HumanMessage("Go."), asked]
    require_equal(attempt({"messages": messages}), "tools", "The latest message has a tool call.")
    messages += [ToolMessage("2", tool_call_id="call_1"), AIMessage("Done.")]
    got = attempt({"messages": messages})
    require(
        got != "END",
        'Return the constant END, not the string "END".',
        kind='Returns the string "END"',
    )
    require(
        got == END,
        f"The latest message has no tool calls (only an earlier one has). Expected END; got {got!r}.",
        kind="Does not look at the latest message",
    )


@checks(
    nudge="Two add_node calls, then one edge for each arrow: in, out of the model, and back.",
    approach='Add "model" (call_model) and "tools" (ToolNode(tools)). Add an edge from START to '
    '"model", conditional edges from "model" with route, and an edge from "tools" to "model".',
)
async def build_graph(attempt: Callable[..., Any]) -> None:
    def run(script: list[Any]) -> list[str]:
        graph = build_with(attempt, WatchedModel(script, repeat=True).model, [double])
        require({"model", "tools"} <= set(graph.nodes), 'Name the nodes "model" and "tools".')
        with Wrong.instead_of(
            GraphRecursionError,
            'The graph never ended. The edge out of "model" must be conditional, using route.',
            kind="No conditional edge",
        ):
            kinds = [message.type for message in graph.invoke({"messages": ["Go."]})["messages"]]
        drawn = [edge[:2] for edge in graph.get_graph().edges]
        require(
            "tool" not in kinds or ("model", "tools") in drawn,
            'It runs, but it cannot be drawn. Give add_conditional_edges the list ["tools", END].',
            kind="Does not list the edge's destinations",
        )
        return kinds

    require_equal(run(["Done."]), ["human", "ai"], "The model answered at once. The messages:")
    kinds = run([call("double", number=1), call("double", number=2), "Done."])
    require(
        kinds[-1] != "tool",
        'The model never saw the result. Lead "tools" back to "model".',
        kind="No edge from the tools back to the model",
    )
    require(
        "tool" in kinds,
        'No tool ran. Add the conditional edges from "model", using route.',
        kind="No conditional edge",
    )
    require_equal(kinds, ["human", "ai", "tool", "ai", "tool", "ai"], "After two rounds of tools:")
    fix = "End with .with_config(recursion_limit=20)."
    await require_step_limit(lambda model: attempt(model, [double]), fix)
    saver = InMemorySaver()
    require(
        attempt(WatchedModel().model, [double], saver).checkpointer is saver,
        "The checkpointer was left out. Pass it to builder.compile.",
        kind="Leaves out the checkpointer",
    )


@checks(
    nudge="Loop over sources.items(). Each source needs a node, an edge in and an edge out.",
    approach='Add a node "total" that returns {"total": sum(state["counts"].values())}. For each '
    'name and node: add_node(name, node), add_edge(START, name) and add_edge(name, "total").',
)
def build_report(attempt: Callable[..., Any]) -> None:
    for counts in ({"attic": 3, "cellar": 40}, {"a": 1, "b": 20, "c": 300, "d": 4000}):
        saw_others: list[bool] = []
        sources = {name: _source({name: count}, saw_others) for name, count in counts.items()}
        result = build_with(attempt, sources).invoke({"counts": {}})
        require_equal(result["counts"], counts, "Every one of the given sources must run.")
        require(
            not any(saw_others),
            "The sources ran one after another. Start each from START.",
            kind="The sources do not run in parallel",
        )
        require(
            "total" in result,
            'No total was set. Lead every source to your "total" node.',
            kind="The sources do not lead to the total",
        )
        require_equal(result["total"], sum(counts.values()), f"Add up the values of {counts}.")


def _source(count: dict[str, int], saw_others: list[bool]) -> Callable[[Any], dict[str, Any]]:
    def node(state: Any) -> dict[str, Any]:
        saw_others.append(bool(state["counts"]))
        return {"counts": count}

    return node
