"""Customers' messages and staff's decisions, saved before anything acts on them.

A turn is one message and its answer. Because it is a row, a repeated request changes nothing, and
any replica can finish what another began.
"""

import hashlib
import json
import time

from support_desk.database import Database, Row

TABLES = [
    """CREATE TABLE IF NOT EXISTS turns (id TEXT PRIMARY KEY, customer TEXT, text TEXT,
    new_chat INTEGER, created DOUBLE PRECISION, answer TEXT DEFAULT '', done INTEGER DEFAULT 0,
    worker TEXT, lease_until DOUBLE PRECISION DEFAULT 0)""",
    "CREATE INDEX IF NOT EXISTS turns_by_customer ON turns (customer, created)",
    "CREATE INDEX IF NOT EXISTS open_turns ON turns (created) WHERE done = 0",
    """CREATE TABLE IF NOT EXISTS approvals (id TEXT PRIMARY KEY, turn TEXT, customer TEXT,
    request TEXT, decision TEXT, decided_by TEXT)""",
    "CREATE INDEX IF NOT EXISTS open_approvals ON approvals (turn) WHERE decision IS NULL",
]
_WAITING = "EXISTS (SELECT 1 FROM approvals WHERE turn = turns.id AND decision IS NULL)"


def add_turn(db: Database, customer: str, message_id: str, text: str, new_chat: bool) -> str:
    """Returns the turn's id, which is also that of its LangGraph thread and of its trace."""
    turn = hashlib.sha256(json.dumps([customer, message_id]).encode()).hexdigest()[:32]
    sql = """INSERT INTO turns (id, customer, text, new_chat, created)
    VALUES (:id, :customer, :text, :new, :now) ON CONFLICT DO NOTHING"""
    db.run(sql, id=turn, customer=customer, text=text, new=int(new_chat), now=time.time())
    return turn


def turns_of(db: Database, customer: str) -> list[Row]:
    """The customer's latest turns, oldest first."""
    sql = f"""SELECT id, text, new_chat, answer, done, {_WAITING} AS waiting FROM turns
    WHERE customer = :customer ORDER BY created DESC LIMIT 50"""
    return db.run(sql, customer=customer)[::-1]


def claim(db: Database, worker: str, seconds: float) -> Row | None:
    """Lease a turn that is its customer's next, and that neither staff nor a worker has."""
    free = f"done = 0 AND lease_until < :now AND NOT {_WAITING}"
    first = """NOT EXISTS (SELECT 1 FROM turns AS earlier WHERE earlier.done = 0
    AND earlier.customer = turns.customer AND earlier.created < turns.created)"""
    now = time.time()
    for row in db.run(f"SELECT id FROM turns WHERE {free} AND {first} ORDER BY created", now=now):
        # The condition is repeated, so that of two replicas which saw this row only one gets it.
        sql = (
            f"UPDATE turns SET worker = :w, lease_until = :t WHERE id = :id AND {free} RETURNING *"
        )
        if won := db.run(sql, id=row["id"], w=worker, t=now + seconds, now=now):
            return won[0]
    return None


def update(db: Database, turn: Row, **columns: object) -> bool:
    """Change a leased turn. False if the lease has passed to another worker."""
    changes = ", ".join(f"{name} = :{name}" for name in columns)
    sql = f"UPDATE turns SET {changes} WHERE id = :id AND worker = :worker RETURNING id"
    return bool(db.run(sql, id=turn["id"], worker=turn["worker"], **columns))


def add_approval(db: Database, turn: Row, request: dict) -> None:
    sql = """INSERT INTO approvals (id, turn, customer, request)
    VALUES (:id, :turn, :who, :request) ON CONFLICT DO NOTHING"""
    db.run(
        sql, id=request["id"], turn=turn["id"], who=turn["customer"], request=json.dumps(request)
    )


def open_approvals(db: Database) -> list[Row]:
    rows = db.run(
        "SELECT turn, customer, request FROM approvals WHERE decision IS NULL ORDER BY id"
    )
    return [json.loads(row.pop("request")) | row for row in rows]


def decide(db: Database, approval: str, decision: dict, staff: str) -> bool:
    """Save a decision. Only the first counts, so this is False for a second click."""
    sql = """UPDATE approvals SET decision = :decision, decided_by = :staff
    WHERE id = :id AND decision IS NULL RETURNING id"""
    return bool(db.run(sql, id=approval, decision=json.dumps(decision), staff=staff))


def decision_on(db: Database, approval: str) -> dict | None:
    sql = "SELECT decision FROM approvals WHERE id = :id AND decision IS NOT NULL"
    return next((json.loads(row["decision"]) for row in db.run(sql, id=approval)), None)
