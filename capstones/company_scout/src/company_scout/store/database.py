"""The catalogue's file: its schema, its version and its transactions."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workshop.app import open_database

SCHEMA_VERSION = 1
_SCHEMA = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")


@contextmanager
def transaction(path: Path, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """A transaction: the whole block is saved or none of it, even if the process is killed."""
    with open_database(path, SCHEMA_VERSION, _SCHEMA) as db, db:
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        yield db
