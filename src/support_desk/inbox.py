"""Customers' messages and staff's decisions, saved before anything acts on them.

A turn is one message and its answer. Because it is a row, a repeated request changes nothing, and
any replica can finish what another began.
"""

import hashlib
import json
import time

from support_desk import receipts
from support_desk.database import Database, Row

PAGE_SIZE = 50
TABLES = [
    """CREATE TABLE IF NOT EXISTS turns (id TEXT PRIMARY KEY, customer TEXT, text TEXT,
    new_chat INTEGER, created DOUBLE PRECISION, answer TEXT DEFAULT '', done INTEGER DEFAULT 0,
    worker TEXT, lease_until DOUBLE PRECISION DEFAULT 0, receipt TEXT DEFAULT '', question TEXT)""",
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


def turns_of(db: Database, customer: str, limit: int = PAGE_SIZE) -> list[Row]:
    """The customer's latest turns, oldest first."""
    sql = f"""SELECT id, text, new_chat, answer, receipt, done, {_WAITING} AS waiting FROM turns
    WHERE customer = :customer ORDER BY created DESC LIMIT :limit"""
    return db.run(sql, customer=customer, limit=limit)[::-1]


def get_turn(db: Database, turn: str) -> Row:
    """Empty if there is no such turn, as after a reset."""
    rows = db.run(f"SELECT *, {_WAITING} AS waiting FROM turns WHERE id = :id", id=turn)
    return rows[0] if rows else {}


def earlier_in_chat(db: Database, turn: Row, limit: int) -> list[Row]:
    """The turns before this one in the same chat, newest first."""
    sql = """SELECT * FROM turns WHERE customer = :customer AND created < :created AND created >=
    (SELECT COALESCE(MAX(created), 0) FROM turns
     WHERE customer = :customer AND created <= :created AND new_chat = 1)
    ORDER BY created DESC LIMIT :limit"""
    return db.run(sql, customer=turn["customer"], created=turn["created"], limit=limit)


def claim(db: Database, worker: str, seconds: float) -> Row | None:
    """Lease a customer's oldest open turn, unless it is leased already or waits for approval."""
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


def finish(db: Database, turn: Row, answer: str) -> None:
    """End a leased turn with its answer and its receipt, in one transaction."""
    with db.transaction() as run:
        sql = """UPDATE turns SET done = 1, answer = :answer
        WHERE id = :id AND worker = :worker AND done = 0 RETURNING id"""
        if run(sql, id=turn["id"], worker=turn["worker"], answer=answer):
            receipt = receipts.issue(run, turn["id"], turn["customer"])
            run("UPDATE turns SET receipt = :text WHERE id = :id", id=turn["id"], text=receipt)


def save_question(db: Database, turn: str, question: dict) -> None:
    """Note that this turn ends with an outside agent's question, which the next one answers."""
    db.run("UPDATE turns SET question = :text WHERE id = :id", id=turn, text=json.dumps(question))


def add_approval(db: Database, turn: Row, request: dict) -> None:
    """Adds nothing if the turn has ended or was reset, since no decision could reach it."""
    sql = """INSERT INTO approvals (id, turn, customer, request)
    SELECT :id, id, customer, :request FROM turns WHERE id = :turn AND done = 0
    ON CONFLICT DO NOTHING"""
    db.run(sql, id=request["id"], turn=turn["id"], request=json.dumps(request))


def open_approvals(db: Database) -> list[Row]:
    """The requests that wait, oldest first, each with the customer's last few messages."""
    sql = """SELECT turns.*, request FROM approvals JOIN turns ON turns.id = turn
    WHERE decision IS NULL ORDER BY created, approvals.id"""
    requests = []
    for turn in db.run(sql):
        words = [said["text"] for said in reversed([turn, *earlier_in_chat(db, turn, 2)])]
        about = {"turn": turn["id"], "customer": turn["customer"], "words": words}
        requests.append(json.loads(turn["request"]) | about)
    return requests


def decide(db: Database, approval: str, decision: dict, staff: str) -> bool:
    """Save a decision. Only the first counts, so this is False for a second click."""
    sql = """UPDATE approvals SET decision = :decision, decided_by = :staff
    WHERE id = :id AND decision IS NULL RETURNING id"""
    return bool(db.run(sql, id=approval, decision=json.dumps(decision), staff=staff))


def decision_on(db: Database, approval: str) -> dict | None:
    sql = "SELECT decision FROM approvals WHERE id = :id AND decision IS NOT NULL"
    return next((json.loads(row["decision"]) for row in db.run(sql, id=approval)), None)
