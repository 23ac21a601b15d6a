"""Conversations on disk, and the part of one that a model is sent."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.messages.utils import count_tokens_approximately
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from local_analyst.places import folder
from workshop.app import open_database

FORMAT = 1
MOST_TOKENS = 6000


@asynccontextmanager
async def open_memory() -> AsyncIterator[AsyncSqliteSaver]:
    path = folder() / "conversations.sqlite"
    with open_database(path, FORMAT):
        pass  # only to stamp or check the version: the saver has a connection of its own
    async with AsyncSqliteSaver.from_conn_string(str(path)) as saver:
        yield saver


def remembered(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """The current turn, and as many whole earlier turns as fit."""
    turns: list[list[BaseMessage]] = []
    for message, following in zip(messages, [*messages[1:], None], strict=True):
        if message.type == "human" or not turns:
            turns.append([])
        calls = isinstance(message, AIMessage) and (
            message.tool_calls or message.invalid_tool_calls
        )
        # A run that was cut off leaves a call with no result, which no provider accepts.
        if not calls or isinstance(following, ToolMessage):
            turns[-1].append(message)
    kept = turns.pop()
    while turns and count_tokens_approximately(turns[-1] + kept) <= MOST_TOKENS:
        kept = turns.pop() + kept
    return kept
