"""Saved conversations: listing them, and choosing the part of one that a model is sent."""

from collections.abc import Collection, Sequence
from itertools import chain, count
from pathlib import Path

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage, trim_messages
from langchain_core.messages.utils import count_tokens_approximately
from langgraph.checkpoint.sqlite import SqliteSaver

from workshop.errors import shortened

TITLE_LENGTH = 60


def trim_history(messages: Sequence[BaseMessage], max_tokens: int = 4000) -> list[BaseMessage]:
    """The current turn, after as many whole earlier turns as fit in `max_tokens`."""
    start = max((n for n, message in enumerate(messages) if message.type == "human"), default=0)
    earlier = [
        message
        for message, following in zip(messages[:start], messages[1:], strict=False)
        # A run that was cut off leaves a call with no result, which no provider accepts.
        if not (
            isinstance(message, AIMessage) and (message.tool_calls or message.invalid_tool_calls)
        )
        or isinstance(following, ToolMessage)
    ]
    recent = trim_messages(
        earlier, max_tokens=max_tokens, token_counter=count_tokens_approximately, start_on="human"
    )
    return [*recent, *messages[start:]]


def first_messages(database: Path, known: Collection[str] = ()) -> dict[str, str]:
    """The first message of each thread in a file of LangGraph checkpoints, latest thread first.

    Threads in `known` are skipped, because reading one loads all of its messages.
    """
    latest = "SELECT thread_id FROM checkpoints GROUP BY 1 ORDER BY max(checkpoint_id) DESC"
    found = {}
    with SqliteSaver.from_conn_string(str(database)) as saver:
        saver.setup()
        for [thread] in saver.conn.execute(latest).fetchall():
            saved = None if thread in known else saver.get({"configurable": {"thread_id": thread}})
            if saved and (messages := saved["channel_values"].get("messages")):
                found[thread] = str(messages[0].text)
    return found


def distinct_titles(texts: dict[str, str]) -> dict[str, str]:
    """Shortened for a list, with repeats numbered, since a widget may go by an entry's label."""
    titles, used = {}, set()
    for thread in reversed(texts):  # oldest first, so that a new thread renames no other
        text = shortened(" ".join(texts[thread].split()), TITLE_LENGTH)
        numbered = (f"({number}) {text}" for number in count(2))
        titles[thread] = next(title for title in chain([text], numbered) if title not in used)
        used.add(titles[thread])
    return {thread: titles[thread] for thread in texts}
