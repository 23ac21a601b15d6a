"""The receipt under each reply: what changed in that turn. Code writes it, and never a model."""

import json
import time

from support_desk.database import Run

NOTHING = "Nothing was changed."
TABLES = [
    """CREATE TABLE IF NOT EXISTS changes (id TEXT PRIMARY KEY, customer TEXT, text TEXT,
    created DOUBLE PRECISION, turn TEXT)""",
    "CREATE INDEX IF NOT EXISTS unreported_changes ON changes (customer) WHERE turn IS NULL",
]


def record(run: Run, change: str, customer: str, text: str) -> None:
    """Note a change for the customer's next receipt. The same id again only replaces its text."""
    sql = """INSERT INTO changes VALUES (:id, :customer, :text, :now, NULL)
    ON CONFLICT (id) DO UPDATE SET text = :text"""
    run(sql, id=change, customer=customer, text=text, now=time.time())


def is_recorded(run: Run, change: str) -> bool:
    return bool(run("SELECT 1 FROM changes WHERE id = :id", id=change))


def has_unreported(run: Run, customer: str) -> bool:
    return bool(run("SELECT 1 FROM changes WHERE customer = :who AND turn IS NULL", who=customer))


def issue(run: Run, turn: str, customer: str) -> str:
    """The receipt for a turn that has ended. Each change is on exactly one receipt."""
    sql = """UPDATE changes SET turn = :turn WHERE customer = :customer AND turn IS NULL
    RETURNING text, created"""
    changes = sorted(run(sql, turn=turn, customer=customer), key=lambda row: row["created"])
    sql = "SELECT * FROM approvals WHERE turn = :turn AND decision IS NOT NULL ORDER BY id"
    declined = [
        f"Declined by staff: {json.loads(row['request'])['summary']}."
        for row in run(sql, turn=turn)
        if not json.loads(row["decision"])["approved"]
    ]
    return "\n".join([*declined, *([row["text"] for row in changes] or [NOTHING])])
