"""The core lesson's graph, for later modules to use: python agent_graph.py "What is 6 times 7?" """

import sys
from collections.abc import Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool, tool
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode, tools_condition

from workshop import RepeatedCallGuard, chat_model, show


def build_graph(
    model: BaseChatModel, tools: Sequence[BaseTool], checkpointer: BaseCheckpointSaver | None = None
) -> CompiledStateGraph:
    """The agent loop. `MessagesState` and `tools_condition` are your `State` and `route`."""

    def call_model(state: MessagesState) -> dict:
        return {"messages": [model.bind_tools(tools).invoke(state["messages"])]}

    guard = RepeatedCallGuard()  # module 02's `act_once`, ready-made
    run_tools = ToolNode(
        tools, wrap_tool_call=guard.wrap_tool_call, awrap_tool_call=guard.awrap_tool_call
    )
    builder = StateGraph(MessagesState)
    builder.add_node("model", call_model)
    builder.add_node("tools", run_tools)
    builder.add_edge(START, "model")
    builder.add_conditional_edges("model", tools_condition)
    builder.add_edge("tools", "model")
    return builder.compile(checkpointer).with_config(recursion_limit=20)


if __name__ == "__main__":

    @tool
    def multiply(a: int, b: int) -> int:
        """Multiply two numbers."""
        return a * b

    question = " ".join(sys.argv[1:]) or "What is 2 * 3 * 7?"
    show(build_graph(chat_model(), [multiply]).invoke({"messages": [("user", question)]}))
