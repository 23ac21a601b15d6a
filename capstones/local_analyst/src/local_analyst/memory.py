"""Conversations on disk, and the part of one that a model is sent."""

import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.messages.utils import count_tokens_approximately
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from local_analyst.places import folder
from workshop import WorkshopError

FORMAT = 1
MOST_TOKENS = 6000


@asynccontextmanager
async def open_memory() -> AsyncIterator[AsyncSqliteSaver]:
    path = folder() / "conversations.sqlite"
    async with AsyncSqliteSaver.from_conn_string(str(path)) as saver:
        try:
            [(version,)] = await saver.conn.execute_fetchall("PRAGMA user_version")
        except sqlite3.DatabaseError as error:
            raise WorkshopError(f"{path} cannot be read ({error}). Move it away.") from None
        if version > FORMAT:
            raise WorkshopError(f"{path} is from a newer local-analyst. Update, or move it away.")
        if version < FORMAT:
            await saver.conn.execute(f"PRAGMA user_version = {FORMAT}")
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
