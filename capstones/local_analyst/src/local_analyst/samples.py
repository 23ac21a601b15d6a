"""The page's sample questions. `workshop record` runs this file to ask each of them."""

import asyncio

from local_analyst import scripted
from local_analyst.conversation import Conversation, new_thread
from local_analyst.toolbox import open_tools
from workshop.app import say

SAMPLES = ["Profile the table.", *scripted.TABLE_QUESTIONS, *scripted.GRAPH_QUESTIONS]
RECORDED_SAMPLES = [
    "Profile the table.",
    "Plot the monthly revenue of each shop.",
    "Which pairs of researchers have published more than three articles together?",
]
"""The local model finds no answer to the other two samples."""


async def ask_each() -> None:
    """The model's code runs here without a review. Rejecting it is recorded too."""
    tools = await open_tools()
    runs = [(question, True) for question in RECORDED_SAMPLES]
    runs += [(question, False) for question, _ in runs if question in scripted.TABLE_QUESTIONS]
    for question, approve in runs:
        conversation = Conversation(tools, new_thread())
        now = await conversation.ask(question)
        while now.proposal:
            say(now.proposal.code)
            now = await conversation.decide(now.proposal.ticket, approve)
        say(f"> {question}\n{now.messages[-1].text}\n")


if __name__ == "__main__":
    asyncio.run(ask_each())
