"""The core lesson's agent in one piece: python react_agent.py "What is 6 times 7?" """

import inspect
import json
import sys
from collections.abc import Callable

from langchain_core.language_models import BaseChatModel

from workshop import WorkshopError, chat_model

MAX_TURNS = 8
RULES = """To use a tool, reply with these three lines and then stop:
Thought: what you need next
Action: the tool's name
Action Input: its arguments, as one line of JSON

You will get an Observation with the result. When you know the answer, reply:
Thought: why you are done
Final Answer: the answer"""


def multiply(a: int, b: int) -> int:
    """Multiply two numbers."""
    return a * b


def word_count(text: str) -> int:
    """Count the words in a text."""
    return len(text.split())


def crates_in(warehouse: str) -> int:
    """Count the crates in a warehouse."""
    return {"north": 37, "south": 58, "east": 21}[warehouse]  # invented


TOOLS: dict[str, Callable] = {f.__name__: f for f in [multiply, word_count, crates_in]}


def opening(question: str, tools: dict[str, Callable]) -> list[dict]:
    lines = [f"- {name}{inspect.signature(f)}: {inspect.getdoc(f)}" for name, f in tools.items()]
    prompt = "\n".join(["You have these tools:", *lines, "", RULES])
    return [{"role": "system", "content": prompt}, {"role": "user", "content": question}]


def parse_reply(text: str) -> dict:
    if "Action:" in text and "Action Input:" in text:
        name, _, arguments = text.partition("Action:")[2].partition("Action Input:")
        return {"tool": name.strip(), "args": json.loads(arguments)}
    if "Final Answer:" in text:
        return {"answer": text.partition("Final Answer:")[2].strip()}
    raise ValueError("The reply has no Action and no Final Answer.")


def act(name: str, args: dict) -> object:
    return TOOLS[name](**args)


def react(model: BaseChatModel, question: str, act: Callable = act, say: Callable = print) -> str:
    messages = opening(question, TOOLS)
    done = []
    for _ in range(MAX_TURNS):
        # A model may go on to write the Observation itself. Only a tool may do that.
        say(text := model.invoke(messages).text.partition("\nObservation:")[0])
        try:
            action = parse_reply(text)
            if "answer" in action:
                return action["answer"]
            if action in done:
                result = "Error: you already did that. Use its result, or try something else."
            else:
                done.append(action)
                result = act(action["tool"], action["args"])
        except Exception as error:
            result = f"Error: {error!r}. Keep to the format, and to the tools {', '.join(TOOLS)}."
        say(observation := f"Observation: {result}")
        messages.append({"role": "assistant", "content": text})
        messages.append({"role": "user", "content": observation})
    raise WorkshopError(f"No final answer after {MAX_TURNS} turns.")


if __name__ == "__main__":
    default = 'Count the crates in warehouse "south", then multiply that by 24.'
    try:
        react(chat_model(), " ".join(sys.argv[1:]) or default)
    except WorkshopError as error:
        sys.exit(str(error))
