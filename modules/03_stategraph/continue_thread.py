"""Take one more turn in a saved conversation: python continue_thread.py THREAD "your message" """

import sys

from agent_graph import build_graph
from langchain_core.tools import tool
from langgraph.checkpoint.sqlite import SqliteSaver

from workshop import chat_model, home, show


@tool
def multiply(a: int, b: int) -> int:
    """Multiply two numbers."""
    return a * b


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    _, thread_id, text = sys.argv
    sys.stdout.reconfigure(encoding="utf-8")
    with SqliteSaver.from_conn_string(str(home() / "checkpoints.db")) as saver:
        graph = build_graph(chat_model(), [multiply], saver)
        show(
            graph.invoke({"messages": [("user", text)]}, {"configurable": {"thread_id": thread_id}})
        )
