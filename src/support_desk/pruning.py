"""Deletes LangGraph's checkpoints once nothing can resume from them. They are most of the data."""

import time

from langgraph.checkpoint.base import BaseCheckpointSaver

from support_desk.database import Database

KEEP_SECONDS = 3600
KEEP_DETAILS_SECONDS = 30 * 24 * 3600
"""For the prompts and messages that the step view shows."""
TABLES = [
    "CREATE TABLE IF NOT EXISTS threads (id TEXT PRIMARY KEY, customer TEXT, used DOUBLE PRECISION)"
]


def note_thread(db: Database, thread: str, customer: str) -> None:
    sql = """INSERT INTO threads VALUES (:id, :customer, :now)
    ON CONFLICT (id) DO UPDATE SET used = :now"""
    db.run(sql, id=thread, customer=customer, now=time.time())


async def prune(db: Database, checkpointer: BaseCheckpointSaver) -> None:
    """A customer's threads are all kept while any turn of theirs is open, however long that is."""
    sql = """SELECT id FROM threads WHERE used < :before
    AND customer NOT IN (SELECT customer FROM turns WHERE done = 0)"""
    for row in db.run(sql, before=time.time() - KEEP_SECONDS):
        await checkpointer.adelete_thread(row["id"])
        db.run("DELETE FROM threads WHERE id = :id", id=row["id"])
    sql = "UPDATE spans SET details = NULL WHERE started < :before AND details IS NOT NULL"
    db.run(sql, before=int((time.time() - KEEP_DETAILS_SECONDS) * 1e9))
