"""How often the configured model gets a task right through the whole system, by its tool calls.

    python benchmarks/orchestrator_tasks.py [tuning | held-out] [NUMBER ...]

The prompts and the chat template were tuned on the first set only. Both are model-labelled.
"""

import asyncio
import os
import sys
import tempfile
import time

from workshop import home
from workshop.errors import describe
from workshop.models import signature, tool_uses
from workshop.system.team import running_team

# Each task, the results that its MCP tools must give, and what the answer must say.
# A note must be saved only if asked for, only once, and with all of these words in it.
TASKS = {
    "tuning": [
        ("What's 38 times 47?", {"multiply": "1786"}, "1786"),
        ('Write "planet" backwards and keep the result in a note.', {"reverse": "tenalp", "save_note": "tenalp"}, ""),
        ("Take 17 away from 90, then double it.", {"subtract": "73", "multiply": "146"}, "146"),
        ('How many words has "the cat sat on the mat"? Multiply the count by 13.', {"word_count": "6", "multiply": "78"}, "78"),
        ("Work out (14 + 9) * 6 and note it down.", {"add": "23", "multiply": "138", "save_note": "138"}, ""),
        ('Give me 96 / 8, and "garden" in reverse.', {"divide": "12", "reverse": "nedrag"}, "12 nedrag"),
        ("Remember that the meeting is in room 12, then show my notes.", {"save_note": "12", "list_notes": "12"}, "12"),
        ("A crate holds 24 bottles. I have 9 crates and break 7 bottles. How many are left?", {"multiply": "216", "subtract": "209"}, "209"),
        ("Could you multiply 86 by 59 for me?", {"multiply": "5074"}, "5074"),
        ('Spell "notebook" from the last letter to the first.', {"reverse": "koobeton"}, "koobeton"),
        ("Add 478 and 365, and store the total as a note.", {"add": "843", "save_note": "843"}, ""),
        ('I need the number of words in "all good things must come to an end".', {"word_count": "8"}, "8"),
        ('Flip "silver" around, and also tell me 612 minus 238.', {"reverse": "revlis", "subtract": "374"}, "revlis 374"),
        ("Jot down that the train leaves at 9:40, and read all my notes back to me.", {"save_note": "9:40", "list_notes": "9:40"}, "9:40"),
        ("Split a bill of 252 euros evenly between 7 people.", {"divide": "36"}, "36"),
        ('Find the word count of "practice makes perfect", then add 119 to it.', {"word_count": "3", "add": "122"}, "122"),
        ('Calculate 23 * 17 and reverse "python". Put both results in one note.', {"multiply": "391", "reverse": "nohtyp", "save_note": "391 nohtyp"}, ""),
        ("Sum 45 and 38, then multiply the outcome by 12.", {"add": "83", "multiply": "996"}, "996"),
    ],
    "held-out": [
        ("Please find the product of 73 and 64.", {"multiply": "4672"}, "4672"),
        ('What does "harbour" look like when reversed?', {"reverse": "ruobrah"}, "ruobrah"),
        ("Subtract 289 from 731, and make a note of the answer.", {"subtract": "442", "save_note": "442"}, ""),
        ('Tell me how many words there are in "a rolling stone gathers no moss at all".', {"word_count": "8"}, "8"),
        ('Two things: what is 527 plus 396, and what is "window" backwards?', {"add": "923", "reverse": "wodniw"}, "923 wodniw"),
        ("Make a note that the dentist is at 14:15, and then tell me what my notes say.", {"save_note": "14:15", "list_notes": "14:15"}, "14:15"),
        ("Share 414 sweets equally among 9 children. How many does each get?", {"divide": "46"}, "46"),
        ('Count the words in "time waits for no one", and take that number away from 200.', {"word_count": "5", "subtract": "195"}, "195"),
        ('Reverse "market" and work out 19 * 26. Save the two results together in a note.', {"reverse": "tekram", "multiply": "494", "save_note": "tekram 494"}, ""),
        ("Multiply 34 by 15, then divide what you get by 6.", {"multiply": "510", "divide": "85"}, "85"),
    ],
}  # fmt: skip


def has_all(words: str, text: str) -> bool:
    return all(word in text.replace(",", "") for word in words.split())


async def main(name: str, numbers: list[int]) -> None:
    tasks = [TASKS[name][number - 1] for number in numbers] or TASKS[name]
    right = 0
    async with running_team() as team:
        for task, results, said in tasks:
            (home() / "notes.db").unlink(missing_ok=True)
            began = time.perf_counter()
            try:
                messages = (await team.orchestrator.ainvoke({"messages": [task]}))["messages"]
                uses, answer = tool_uses(messages, "orchestrator"), messages[-1].text
            except Exception as error:
                uses, answer = [], describe(error)
            ok = has_all(said, answer) and all(
                any(use.tool == tool and has_all(words, use.result) for use in uses)
                for tool, words in results.items()
            )
            ok &= sum(use.tool == "save_note" for use in uses) == ("save_note" in results)
            right += ok
            print(f"{'✓' if ok else '✗'} {task} ({time.perf_counter() - began:.0f} s)")
            for use in uses:
                print(f"    {use.agent}: {signature(use.tool, use.args)} → {use.result!r}")
            print(f"    answer: {answer!r}", flush=True)
    print(f"{right} of {len(tasks)} right")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["WORKSHOP_HOME"] = scratch
        asyncio.run(main((sys.argv[1:] or ["held-out"])[0], list(map(int, sys.argv[2:]))))
