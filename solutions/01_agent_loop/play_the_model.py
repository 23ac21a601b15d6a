"""Be the model: see exactly what it is sent, and type its replies.

python play_the_model.py ["a question of your own"]
"""

import json
import re
import sys

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage, convert_to_openai_messages
from langchain_core.tools import tool
from langchain_core.utils.function_calling import convert_to_openai_tool

from workshop import show


@tool
def crates_in(warehouse: str) -> int:
    """Count the crates in a warehouse: north or south."""
    return {"north": 37, "south": 58}[warehouse]  # invented figures


@tool
def add(a: int, b: int) -> int:
    """Add two numbers."""
    return a + b


TOOLS = {"crates_in": crates_in, "add": add}
HOW = 'To call a tool, type its name and JSON: add {"a": 1, "b": 2}\nAnything else is your answer.'


def read_reply(call_id: str) -> AIMessage:
    while True:
        line = input("model> ").strip()
        name = re.split(r"\W", line)[0]
        arguments = line.removeprefix(name)
        if line and name not in TOOLS:
            return AIMessage(line)
        try:
            call = {"name": name, "args": json.loads(arguments), "id": call_id}
            return AIMessage("", tool_calls=[call])
        except ValueError:
            print(HOW)


def play(question: str, max_steps: int = 10) -> None:
    messages: list = [HumanMessage(question)]
    schemas = [convert_to_openai_tool(tool) for tool in TOOLS.values()]
    for step in range(1, max_steps + 1):
        print(f"\n--- Request {step}: this is all that you know ---")
        tools = schemas if step == 1 else "(the same schemas, sent again in full)"
        show({"tools": tools, "messages": convert_to_openai_messages(messages)})
        print(HOW)
        messages.append(reply := read_reply(f"call_{step}"))
        if not reply.tool_calls:
            print(f"\nThe user reads: {reply.text}")
            return
        call = reply.tool_calls[0]
        try:
            result = str(TOOLS[call["name"]].invoke(call["args"]))
        except Exception as error:
            result = f"Error: {error!r}"
        messages.append(ToolMessage(result, tool_call_id=call["id"]))
    print("\nThe step cap has stopped you.")


if __name__ == "__main__":
    try:
        play(" ".join(sys.argv[1:]) or "How many crates do we have in all?")
    except (EOFError, KeyboardInterrupt):
        print("\nStopped.")
