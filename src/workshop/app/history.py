"""Saved conversations: listing them, and choosing the part of one that a model is sent."""

from collections.abc import Sequence
from pathlib import Path

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage, trim_messages
from langchain_core.messages.utils import count_tokens_approximately
from langgraph.checkpoint.sqlite import SqliteSaver

from workshop.errors import shortened

MAX_TITLES, TITLE_LENGTH = 30, 60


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


def conversation_titles(database: Path) -> dict[str, str]:
    """The latest threads in a file of LangGraph checkpoints, each with its first message."""
    latest = "SELECT thread_id FROM checkpoints GROUP BY 1 ORDER BY max(checkpoint_id) DESC LIMIT ?"
    titles = {}
    with SqliteSaver.from_conn_string(str(database)) as saver:
        saver.setup()
        for [thread] in saver.conn.execute(latest, [MAX_TITLES]).fetchall():
            saved = saver.get({"configurable": {"thread_id": thread}})
            if saved and (messages := saved["channel_values"].get("messages")):
                titles[thread] = shortened(messages[0].text, TITLE_LENGTH)
    return titles
