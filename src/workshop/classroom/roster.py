"""The board's database: its secrets, and each learner's latest report."""

import hashlib
import json
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from workshop.app.sqlite import open_database
from workshop.classroom.tracks import Track
from workshop.exercises.results import Result

FORMAT = 1
MAX_LEARNERS = 300

_SCHEMA = """
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS learners (
    id INTEGER PRIMARY KEY AUTOINCREMENT, token_hash TEXT UNIQUE NOT NULL, name TEXT NOT NULL,
    revision INTEGER NOT NULL, heard REAL NOT NULL, results TEXT NOT NULL
);
"""
_EASY_TO_TYPE = "abcdefghjkmnpqrstuvwxyz23456789"


@dataclass(frozen=True)
class Learner:
    id: int
    name: str
    heard: float
    results: dict[str, Result]


class Roster:
    """For one thread at a time. Each change is on disk before its method returns."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        # People type the join code from a projector. It has 59 bits, and can read nothing.
        code = "-".join("".join(secrets.choice(_EASY_TO_TYPE) for _ in range(4)) for _ in range(3))
        fresh = {name: secrets.token_urlsafe(18) for name in ("board", "projector", "results")}
        fresh["join"] = code
        with database:
            database.executemany("INSERT OR IGNORE INTO settings VALUES (?, ?)", fresh.items())
        stored = dict(database.execute("SELECT name, value FROM settings"))
        self.secrets: dict[str, str] = {name: stored[name] for name in fresh}
        self.last_port = int(stored.get("port", 0))
        self.last_track = (
            Track.from_json(json.loads(stored["track"])) if "track" in stored else None
        )

    def remember(self, port: int, track: Track) -> None:
        settings = {"port": port, "track": json.dumps(track.as_json())}
        with self._database:
            self._database.executemany("REPLACE INTO settings VALUES (?, ?)", settings.items())

    def find(self, token: str) -> int | None:
        query = "SELECT id FROM learners WHERE token_hash = ?"
        return next((id for (id,) in self._database.execute(query, (_hash(token),))), None)

    def join(self, token: str, name: str) -> str | None:
        """The name on the board, which is numbered if another has it. None if the class is full."""
        query = "SELECT name FROM learners WHERE token_hash != ?"
        taken = [other.casefold() for (other,) in self._database.execute(query, (_hash(token),))]
        if len(taken) >= MAX_LEARNERS:
            return None
        names = (name if number == 1 else f"{name} ({number})" for number in count(1))
        free = next(candidate for candidate in names if candidate.casefold() not in taken)
        with self._database:
            self._database.execute(
                "INSERT INTO learners VALUES (NULL, ?, ?, 0, ?, '{}') ON CONFLICT (token_hash) "
                "DO UPDATE SET name = excluded.name, revision = 0, heard = excluded.heard",
                (_hash(token), free, time.time()),
            )
        return free

    def report(self, learner: int, revision: int, results: dict[str, Result]) -> None:
        stored = json.dumps({name: asdict(result) for name, result in results.items()})
        with self._database:
            self._database.execute(
                "UPDATE learners SET revision = ?, heard = ?, results = ? "
                "WHERE id = ? AND revision <= ?",
                (revision, time.time(), stored, learner, revision),
            )

    def remove(self, learner: int) -> None:
        with self._database:
            self._database.execute("DELETE FROM learners WHERE id = ?", (learner,))

    def learners(self) -> list[Learner]:
        rows = self._database.execute("SELECT id, name, heard, results FROM learners")
        found = [
            Learner(id, name, heard, {e: Result(**r) for e, r in json.loads(results).items()})
            for id, name, heard, results in rows
        ]
        return sorted(found, key=lambda learner: learner.name.casefold())


@contextmanager
def open_roster(path: Path) -> Iterator[Roster]:
    with open_database(path, FORMAT, _SCHEMA) as database:
        path.chmod(0o600)  # it holds the secrets, and a hub's accounts share a disk
        yield Roster(database)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
