"""Creating the desk's tables, and bringing those of an earlier version up to date."""

import json
import secrets

from sqlalchemy.ext.asyncio import AsyncEngine

from support_desk import inbox, pruning, receipts, tracing
from support_desk.database import Database, Row
from support_desk.settings import SetupError
from support_desk.shop import data

FORMAT = 2
"""The version of the tables. Raise it, and migrate, when you change them."""


async def prepare(db: Database, task_store: AsyncEngine) -> str:
    """Returns the secret that signs every token."""
    db.run("CREATE TABLE IF NOT EXISTS desk (format INTEGER, secret TEXT)")
    if not db.run("SELECT 1 FROM desk"):
        for statement in [*inbox.TABLES, *tracing.TABLES, *receipts.TABLES, *pruning.TABLES]:
            db.run(statement)
        data.reset(db)
        db.run("INSERT INTO desk VALUES (:f, :s)", f=FORMAT, s=secrets.token_urlsafe(32))
    [row] = db.run("SELECT * FROM desk")
    if row["format"] > FORMAT:
        raise SetupError("This database is from a newer version of the desk. Update the desk.")
    if row["format"] == 1:
        async with task_store.connect() as connection:
            tasks = await connection.exec_driver_sql("SELECT id, owner FROM tasks")
            _migrate_from_1(db, [dict(task) for task in tasks.mappings()])
    return str(row["secret"])


def _migrate_from_1(db: Database, tasks: list[Row]) -> None:
    with db.transaction() as run:
        # First, because SQLite's driver opens the transaction only at a statement that changes rows.
        run("UPDATE desk SET format = 2")
        for statement in [*receipts.TABLES, *pruning.TABLES]:
            run(statement)
        run("ALTER TABLE turns ADD COLUMN receipt TEXT DEFAULT ''")
        run("ALTER TABLE turns ADD COLUMN question TEXT")
        run("ALTER TABLE spans ADD COLUMN details TEXT")
        run("INSERT INTO threads SELECT id, customer, created FROM turns")
        for task in tasks:
            run("INSERT INTO threads VALUES (:id, :owner, 0)", **task)
        # An open turn may have acted on an approval already, so its receipt must not say "nothing".
        sql = """SELECT * FROM approvals WHERE decision IS NOT NULL
        AND turn IN (SELECT id FROM turns WHERE done = 0)"""
        for row in run(sql):
            if json.loads(row["decision"])["approved"]:
                text = f"Approved by staff: {json.loads(row['request'])['summary']}."
                receipts.record(run, row["id"], row["customer"], text)
