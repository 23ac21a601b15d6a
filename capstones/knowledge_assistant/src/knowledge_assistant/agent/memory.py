"""The file of saved conversations: LangGraph's checkpoints, in SQLite."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from knowledge_assistant.paths import data_folder
from workshop.app import open_database

FORMAT = 2


def database_file() -> Path:
    return data_folder() / "conversations.db"


def open_memory() -> AbstractContextManager[sqlite3.Connection]:
    return open_database(database_file(), FORMAT, upgrade=_upgrade)


def drop_older_checkpoints(thread: str) -> None:
    """The latest has the whole thread. Keeping the others would store each turn many times."""
    latest = "SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = :thread"
    with open_memory() as database, database:
        for table in ("writes", "checkpoints"):
            older = f"thread_id = :thread AND checkpoint_id < ({latest})"
            database.execute(f"DELETE FROM {table} WHERE {older}", {"thread": thread})


def _upgrade(database: sqlite3.Connection) -> None:
    if database.execute("SELECT 1 FROM sqlite_master WHERE name = 'checkpoints'").fetchone():
        from knowledge_assistant.agent.migration import from_format_1  # imports every reader

        from_format_1(database)
