"""The latest result of each exercise, and the class that this folder has joined, in the home."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from workshop.app.sqlite import open_database
from workshop.exercises.catalogue import Exercise
from workshop.exercises.verdict import Verdict

FILE = "progress.db"
FORMAT = 1

_SCHEMA = """
CREATE TABLE IF NOT EXISTS results (
    exercise TEXT PRIMARY KEY, status TEXT NOT NULL, kind TEXT NOT NULL, since REAL NOT NULL,
    points INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS learner (
    revision INTEGER NOT NULL, membership TEXT, problem TEXT NOT NULL
);
INSERT OR IGNORE INTO learner (rowid, revision, problem) VALUES (1, 0, '');
"""


@dataclass(frozen=True)
class Result:
    status: str
    kind: str
    """For a failure, the kind of mistake."""
    since: float
    """When the work was checked or saved. Failing again does not restart the clock."""
    points: int = 0


@dataclass(frozen=True)
class Membership:
    url: str
    name: str
    token: str
    """A random secret shared with the board, so that nobody else can report as this learner."""
    track: dict
    active: bool = True


@dataclass(frozen=True)
class Progress:
    results: dict[str, Result]
    revision: int
    """Grows with each change, so that the board can ignore a report that arrives late."""
    membership: Membership | None
    problem: str
    """Why the latest report did not reach the board, if it did not."""

    def status(self, exercise: Exercise) -> str:
        return self.results[exercise.id].status if exercise.id in self.results else "todo"

    @property
    def joined(self) -> Membership | None:
        return self.membership if self.membership and self.membership.active else None


@contextmanager
def _transaction(home: Path) -> Iterator[sqlite3.Connection]:
    with open_database(home / FILE, FORMAT, _SCHEMA) as database, database:
        yield database


def read_progress(home: Path) -> Progress:
    if not (home / FILE).exists():
        return Progress({}, 0, None, "")
    with _transaction(home) as database:
        database.execute("BEGIN")  # both reads see the same moment
        revision, stored, problem = database.execute("SELECT * FROM learner").fetchone()
        results = {name: Result(*rest) for name, *rest in database.execute("SELECT * FROM results")}
    return Progress(results, revision, stored and Membership(**json.loads(stored)), problem)


def save_verdicts(home: Path, verdicts: list[Verdict], saved_at: float | None = None) -> None:
    """`saved_at` is for verdicts on a saved notebook. A pass since then is newer work, and stays."""
    at = min(saved_at or time.time(), time.time())
    with _transaction(home) as database:
        for verdict in verdicts:
            kind = (verdict.kind or "A wrong result") if verdict.status == "failed" else ""
            database.execute(
                """INSERT INTO results VALUES (?, ?, ?, ?, ?) ON CONFLICT (exercise) DO UPDATE SET
                since = CASE WHEN status = 'failed' AND excluded.status = 'failed'
                THEN since ELSE excluded.since END,
                status = excluded.status, kind = excluded.kind, points = excluded.points
                WHERE NOT (? AND status = 'passed' AND since > excluded.since)""",
                (verdict.id, verdict.status, kind, at, verdict.points, saved_at is not None),
            )
        database.execute("UPDATE learner SET revision = revision + 1")


def save_membership(home: Path, membership: Membership) -> None:
    with _transaction(home) as database:
        stored = json.dumps(asdict(membership))
        database.execute("UPDATE learner SET membership = ?, problem = ''", (stored,))


def save_problem(home: Path, problem: str) -> None:
    with _transaction(home) as database:
        database.execute("UPDATE learner SET problem = ?", (problem,))
