"""The page's sample questions. `workshop record` runs this file to ask each of them."""

from uuid import uuid4

from knowledge_assistant.agent.conversation import Conversation
from workshop.app import say

EXAMPLES = [
    "Can I bring my puppy to work?",
    "Why was firmware 4.2 postponed?",
    "Post to #general: Lunch is on me today.",
]


def ask_each() -> None:
    """A draft is asked for twice, so that approving and rejecting it are both recorded."""
    for question in EXAMPLES:
        for approve in (True, False):
            conversation = Conversation(uuid4().hex)
            turn = conversation.ask(question)
            if pending := conversation.pending():
                turn = conversation.decide(pending, pending.draft if approve else None)
            say("\n".join([f"> {question}", *turn.steps, f"{turn.answer}\n"]))
            if not pending:
                break


if __name__ == "__main__":
    ask_each()
