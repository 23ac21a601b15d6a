"""The core lesson's agent in one piece: python react_agent.py "What is 6 times 7?" """

import inspect
import json
import sys
from collections.abc import Callable

from langchain_core.language_models import BaseChatModel

from workshop import WorkshopError, chat_model

MAX_TURNS = 8
RULES = """Reply with three lines, `Thought:`, `Action:` (a tool's name) and `Action Input:` (JSON),
then stop and wait for the Observation. When you know the answer, reply with `Final Answer:`."""


def multiply(a: int, b: int) -> int:
    """Multiply two numbers."""
    return a * b


def word_count(text: str) -> int:
    """Count the words in a text."""
    return len(text.split())


TOOLS: dict[str, Callable] = {"multiply": multiply, "word_count": word_count}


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
        say(text := model.invoke(messages).text)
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
    default = 'Count the words in "to be or not to be", then multiply it by 7.'
    try:
        react(chat_model(), " ".join(sys.argv[1:]) or default)
    except WorkshopError as error:
        sys.exit(str(error))
