from collections.abc import Callable
from typing import Any

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphRecursionError
from langgraph.graph import END, START, MessagesState, StateGraph

from workshop.exercises import WatchedModel, Wrong, checks, require, require_equal
from workshop.exercises.checks.sample_tools import double
from workshop.exercises.checks.step_limit import require_step_limit
from workshop.models.reply import call


def _built(attempt: Callable[..., Any], *args: Any) -> Any:
    try:
        return attempt(*args)
    except ValueError as error:
        if "entrypoint" in str(error):
            raise Wrong("Nothing runs first. Add an edge from START.") from None
        raise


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
    require(got != "END", 'Return the constant END, not the string "END".')
    require(
        got == END,
        f"The latest message has no tool calls (only an earlier one has). Expected END; got {got!r}.",
    )


@checks(
    nudge="Two add_node calls, then one edge for each arrow: in, out of the model, and back.",
    approach='Add "model" (call_model) and "tools" (ToolNode(tools)). Add an edge from START to '
    '"model", conditional edges from "model" with route, and an edge from "tools" to "model".',
)
async def build_graph(attempt: Callable[..., Any]) -> None:
    def run(script: list[Any]) -> list[str]:
        graph = _built(attempt, WatchedModel(script, repeat=True).model, [double])
        require({"model", "tools"} <= set(graph.nodes), 'Name the nodes "model" and "tools".')
        with Wrong.instead_of(
            GraphRecursionError,
            'The graph never ended. The edge out of "model" must be conditional, using route.',
        ):
            kinds = [message.type for message in graph.invoke({"messages": ["Go."]})["messages"]]
        drawn = [edge[:2] for edge in graph.get_graph().edges]
        require(
            "tool" not in kinds or ("model", "tools") in drawn,
            'It runs, but it cannot be drawn. Give add_conditional_edges the list ["tools", END].',
        )
        return kinds

    require_equal(run(["Done."]), ["human", "ai"], "The model answered at once. The messages:")
    kinds = run([call("double", number=1), call("double", number=2), "Done."])
    require(kinds[-1] != "tool", 'The model never saw the result. Lead "tools" back to "model".')
    require("tool" in kinds, 'No tool ran. Add the conditional edges from "model", using route.')
    require_equal(kinds, ["human", "ai", "tool", "ai", "tool", "ai"], "After two rounds of tools:")
    fix = "End with .with_config(recursion_limit=20)."
    await require_step_limit(lambda model: attempt(model, [double]), fix)
    saver = InMemorySaver()
    require(
        attempt(WatchedModel().model, [double], saver).checkpointer is saver,
        "The checkpointer was left out. Pass it to builder.compile.",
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
        result = _built(attempt, sources).invoke({"counts": {}})
        require_equal(result["counts"], counts, "Every one of the given sources must run.")
        require(not any(saw_others), "The sources ran one after another. Start each from START.")
        require("total" in result, 'No total was set. Lead every source to your "total" node.')
        require_equal(result["total"], sum(counts.values()), f"Add up the values of {counts}.")


def _source(count: dict[str, int], saw_others: list[bool]) -> Callable[[Any], dict[str, Any]]:
    def node(state: Any) -> dict[str, Any]:
        saw_others.append(bool(state["counts"]))
        return {"counts": count}

    return node


@checks(
    nudge='Start from the edges above. Only the two that lead to "confirm" need to change.',
    approach='Replace those two with one: builder.add_edge(["stock", "approve"], "confirm").',
)
def build_orders(attempt: Callable[..., Any]) -> None:
    graph = _built(attempt)
    states = [state["ran"] for state in graph.stream({"ran": []}, stream_mode="values")]
    rounds = [sorted(new[len(old) :]) for old, new in zip(states, states[1:], strict=False)]
    require(
        states[-1].count("confirm") == 1,
        f"confirm ran {states[-1].count('confirm')} times. Give one edge a list of sources.",
    )
    expected = [["audit", "credit", "stock"], ["approve"], ["confirm"]]
    require_equal(rounds, expected, "The nodes ran in the wrong supersteps.")
    awaited = [edge.source for edge in graph.get_graph().edges if edge.target == "confirm"]
    require(
        "stock" in awaited,
        "confirm does not wait for stock: it only happens to run later. List both sources.",
    )
    require(
        "audit" not in awaited, "confirm waits for audit, but nothing should. Lead audit to END."
    )


@checks(
    nudge="First keep only the snapshots at which an exchange had finished. Which of those do you want?",
    approach="Filter on `not snapshot.next`. The newest is at index 0, so take index 1, if there "
    "is one, and return its .config.",
)
def before_last_exchange(attempt: Callable[..., Any]) -> None:
    builder = StateGraph(MessagesState)
    builder.add_node("model", lambda state: {"messages": [AIMessage("Done.")]})
    builder.add_edge(START, "model")
    graph = builder.compile(InMemorySaver()).with_config(recursion_limit=5)
    thread: Any = {"configurable": {"thread_id": "check"}}
    for exchange in range(1, 4):
        graph.invoke({"messages": [HumanMessage("Go.")]}, thread)
        history = list(graph.get_state_history(thread))
        with Wrong.instead_of(
            IndexError, "With only one finished exchange there is no earlier one: return None."
        ):
            config = attempt(history)
        if exchange == 1:
            require(config is None, "With only one finished exchange, return None.")
            continue
        require(
            config is not None,
            f"{exchange} exchanges had finished, and you returned None. "
            "A finished one has an empty tuple as next: test it with `not snapshot.next`.",
        )
        require(isinstance(config, dict), "Return the snapshot's .config, which is a dictionary.")
        chosen = graph.get_state(config)
        require(
            not chosen.next,
            "That snapshot is mid-exchange: a node was still to run. Choose one whose next is empty.",
        )
        question = f"After {exchange} exchanges, which exchange did you go back to?"
        require_equal(len(chosen.values["messages"]) // 2, exchange - 1, question)
