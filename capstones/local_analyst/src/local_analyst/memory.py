"""Conversations on disk."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from local_analyst.paths import folder
from workshop.app import JobQueue, open_database

FORMAT = 1


def database_file() -> Path:
    return folder() / "conversations.sqlite"


def job_queue() -> JobQueue:
    with open_database(database_file(), FORMAT):  # refuses a newer or damaged file
        return JobQueue(folder() / "jobs.sqlite", "ANALYST_PASSWORD", database_file())


@asynccontextmanager
async def open_memory() -> AsyncIterator[AsyncSqliteSaver]:
    path = database_file()
    with open_database(path, FORMAT):
        pass  # only to stamp or check the version: the saver has a connection of its own
    async with AsyncSqliteSaver.from_conn_string(str(path)) as saver:
        yield saver
