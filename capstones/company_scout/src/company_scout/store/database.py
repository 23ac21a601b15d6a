"""Opening the catalogue's file: its schema, its version and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from workshop.errors import WorkshopError

SCHEMA_VERSION = 1


@contextmanager
def transaction(path: Path, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """All of the block is saved or none of it is, even if the process is killed."""
    try:
        with closing(sqlite3.connect(path, timeout=30)) as db, db:
            db.row_factory = sqlite3.Row
            db.execute("PRAGMA foreign_keys = ON")
            _require_schema(db, path)
            db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield db
    except sqlite3.DatabaseError as error:
        raise WorkshopError(f"The catalogue {path} cannot be used: {error}.") from error


def _require_schema(db: sqlite3.Connection, path: Path) -> None:
    [version] = db.execute("PRAGMA user_version").fetchone()
    if version > SCHEMA_VERSION:
        raise WorkshopError(
            f"{path} was written by a newer scout (schema {version}; this one reads "
            f"{SCHEMA_VERSION}). Update the course, or move that file away."
        )
    if version == 0:
        schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
        db.executescript(
            f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;"
        )
