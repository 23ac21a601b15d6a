"""The core lesson's agent in one piece: python react_agent.py "What is 6 times 7?" """

import inspect
import json
import sys
from collections.abc import Callable

from workshop import chat_model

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


def main(question: str, max_turns: int = 8) -> None:
    model, messages = chat_model(), opening(question, TOOLS)
    for _ in range(max_turns):
        print(text := model.invoke(messages).text)
        try:
            action = parse_reply(text)
            if "answer" in action:
                return
            result = TOOLS[action["tool"]](**action["args"])
        except Exception as error:
            result = f"Error: {error!r}. Keep to the format, and to the tools {', '.join(TOOLS)}."
        print(observation := f"Observation: {result}", end="\n\n")
        messages += [
            {"role": "assistant", "content": text},
            {"role": "user", "content": observation},
        ]
    sys.exit(f"No final answer after {max_turns} turns.")


if __name__ == "__main__":
    main(
        " ".join(sys.argv[1:]) or 'Count the words in "to be or not to be", then multiply it by 7.'
    )
