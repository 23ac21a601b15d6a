"""The catalogue. It stores what each source said; company.py works out what to believe."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from company_scout.company import Company, Flag, shown
from company_scout.facts import Candidate, Fact, Usage, host_of, today
from workshop.app import open_database
from workshop.errors import WorkshopError

SCHEMA_VERSION = 1
_SCHEMA = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")


@dataclass
class Lookup:
    """What came of calling one tool of one source."""

    source: str
    tool: str
    facts: list[Fact] = field(default_factory=list)
    missed: dict[str, str] = field(default_factory=dict)
    failure: str = ""
    extraction: str = ""
    usage: Usage = field(default_factory=Usage)


class Catalogue:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "catalogue.sqlite"

    def add(self, candidates: Iterable[Candidate]) -> list[str]:
        """Each candidate's name in the catalogue. A website that is there keeps its old name."""
        names = []
        with self._transaction() as db:
            for new in candidates:
                host = host_of(new.website)
                for name in (new.name, f"{new.name} ({host})"):  # two firms may share a name
                    db.execute(
                        "INSERT OR IGNORE INTO companies (name, host, website) VALUES (?, ?, ?)",
                        (name, host, new.website),
                    )
                names += db.execute("SELECT name FROM companies WHERE host = ?", [host]).fetchone()
        return names

    def remove(self, name: str) -> None:
        with self._transaction() as db:
            name = _read(db, name).name
            for table in ("changes", "flags", "lookups"):  # deleting a lookup deletes its facts
                db.execute(f"DELETE FROM {table} WHERE company = ?", [name])
            db.execute("DELETE FROM companies WHERE name = ?", [name])

    def stages(self) -> dict[str, str]:
        return dict(self._rows("SELECT name, stage FROM companies ORDER BY name"))

    def hosts(self) -> dict[str, str]:
        return dict(self._rows("SELECT host, name FROM companies ORDER BY name"))

    def stale(self, days: float) -> list[str]:
        query = "SELECT name FROM companies WHERE checked_at <= ? ORDER BY checked_at"
        return [name for [name] in self._rows(query, time.time() - days * 86_400)]

    def company(self, name: str) -> Company:
        with self._transaction(writing=False) as db:
            return _read(db, name)

    def companies(self) -> list[Company]:
        return [self.company(name) for name in self.stages()]

    def save(self, name: str, stage: str, lookups: Sequence[Lookup], trust: list[str]) -> None:
        """New facts replace a source's old ones, except those from what could not be read."""
        with self._transaction() as db:
            db.execute("UPDATE companies SET stage = ? WHERE name = ?", (stage, name))
            db.execute(
                "DELETE FROM lookups WHERE company = ? "
                "AND source NOT IN (SELECT value FROM json_each(?))",
                (name, json.dumps(trust)),
            )
            for lookup in lookups:
                _save_lookup(db, name, lookup, trust.index(lookup.source))
                _spend(db, name, lookup.usage)

    def spend(self, name: str, usage: Usage) -> None:
        with self._transaction() as db:
            _spend(db, name, usage)

    def flag(self, name: str, flags: Iterable[Flag]) -> None:
        """Replace the company's open flags. Earlier ones stay on record as cleared."""
        with self._transaction() as db:
            db.execute("UPDATE flags SET cleared = 1 WHERE company = ?", [name])
            rows = [(name, flag.field, flag.reason) for flag in flags]
            db.executemany("INSERT OR REPLACE INTO flags VALUES (?, ?, ?, 0)", rows)

    def finish(self, name: str) -> None:
        """Mark the company as checked, and record what changed since it last was."""
        with self._transaction() as db:
            now = _read(db, name).summary()
            [stored] = db.execute("SELECT summary FROM companies WHERE name = ?", [name]).fetchone()
            before = json.loads(stored) if stored else now
            changes = [
                (name, today(), key, shown(key, before[key]), shown(key, now[key]))
                for key in now
                if before[key] != now[key]
            ]
            db.executemany("INSERT INTO changes VALUES (?, ?, ?, ?, ?)", changes)
            db.execute(
                "UPDATE companies SET stage = 'checked', checked_at = ?, summary = ? WHERE name = ?",
                (time.time(), json.dumps(now), name),
            )

    def changes(self, name: str | None = None) -> list[dict[str, str]]:
        query = "SELECT * FROM changes WHERE company = coalesce(?, company) ORDER BY rowid"
        return [dict(row) for row in self._rows(query, name)]

    def links(self) -> list[tuple[str, str, str]]:
        """Each company with each of its clients, partners and industries."""
        query = (
            "SELECT DISTINCT company, field, value FROM facts "
            "WHERE field IN ('client', 'partner', 'industry') ORDER BY 1, 2, 3"
        )
        return [tuple(row) for row in self._rows(query)]

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._transaction(writing=False) as db:
            return db.execute(query, values).fetchall()

    @contextmanager
    def _transaction(self, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """The whole block is saved or none of it, even if the process is killed."""
        with open_database(self.path, SCHEMA_VERSION, _SCHEMA) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield db


def _save_lookup(db: sqlite3.Connection, name: str, lookup: Lookup, trust: int) -> None:
    key = (name, lookup.source, lookup.tool)
    problem = lookup.failure or " ".join(lookup.missed.values())
    db.execute(
        "INSERT INTO lookups VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (company, source, tool) DO "
        "UPDATE SET trust = excluded.trust, problem = excluded.problem, "
        "extraction = coalesce(nullif(excluded.extraction, ''), extraction)",
        (*key, trust, lookup.extraction, problem),
    )
    if lookup.failure:
        return
    db.execute(
        "DELETE FROM facts WHERE company = ? AND source = ? AND tool = ? "
        "AND url NOT IN (SELECT value FROM json_each(?))",
        (*key, json.dumps(list(lookup.missed))),
    )
    db.executemany(
        "INSERT INTO facts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(*key, f.field, f.value, f.url, f.date, f.year, f.quote) for f in lookup.facts],
    )


def _spend(db: sqlite3.Connection, name: str, usage: Usage) -> None:
    db.execute(
        "UPDATE companies SET calls = calls + ?, tokens = tokens + ?, "
        "dollars = round(dollars + ?, 8) WHERE name = ?",
        (usage.calls, usage.tokens, usage.dollars, name),
    )


def _read(db: sqlite3.Connection, name: str) -> Company:
    row = db.execute("SELECT * FROM companies WHERE name = ?", [name]).fetchone()
    if row is None:
        raise WorkshopError(f"The catalogue has no company named {name!r}.")
    key = [row["name"]]
    facts = db.execute(
        "SELECT facts.* FROM facts JOIN lookups USING (company, source, tool) "
        "WHERE company = ? ORDER BY trust, tool, id",
        key,
    ).fetchall()
    lookups = db.execute("SELECT * FROM lookups WHERE company = ? ORDER BY trust", key).fetchall()
    flags = db.execute("SELECT * FROM flags WHERE company = ?", key).fetchall()
    problems = [f"{one['source']}: {one['problem']}" for one in lookups if one["problem"]]
    return Company(
        row["name"],
        row["website"],
        [Fact(**fact) for fact in facts],
        row["stage"],
        flags=[Flag(one["field"], one["reason"]) for one in flags if not one["cleared"]],
        cleared_flags=[Flag(one["field"], one["reason"]) for one in flags if one["cleared"]],
        problems=list(dict.fromkeys(problems)),
        extraction=sorted({one["extraction"] for one in lookups} - {""}),
        usage=Usage(**row),
    )
