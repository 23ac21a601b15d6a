"""Opening a SQLite file that holds a user's data, and so has a format version."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from workshop.errors import WorkshopError

_FILE_PROBLEMS = ("BUSY", "CANTOPEN", "CORRUPT", "FULL", "IOERR", "NOTADB", "PERM", "READONLY")


@contextmanager
def open_database(
    path: Path,
    version: int,
    schema: str = "",
    upgrade: Callable[[sqlite3.Connection], None] | None = None,
) -> Iterator[sqlite3.Connection]:
    """A new file gets the schema and the version. A newer or damaged one is left as it is.

    Two processes may both find the file new, so the schema must say IF NOT EXISTS.
    With `upgrade`, a new or older file gets the schema and then that call, in one transaction.
    """
    try:
        with closing(sqlite3.connect(path, timeout=30, check_same_thread=False)) as database:
            [found] = database.execute("PRAGMA user_version").fetchone()
            [page_size] = database.execute("PRAGMA page_size").fetchone()
            if path.stat().st_size % page_size:  # SQLite would read the missing part as zeros
                raise WorkshopError(f"{path} cannot be used: the end of the file is missing.")
            if found > version:
                raise WorkshopError(
                    f"A newer version wrote {path} (format {found}; this one reads {version}). "
                    "Update the course, or move that file away."
                )
            if not found or (upgrade and found < version):
                database.executescript(f"BEGIN IMMEDIATE; {schema}")
                # Another process may have done the upgrade while this one waited for the lock.
                if upgrade and database.execute("PRAGMA user_version").fetchone()[0] < version:
                    upgrade(database)
                database.execute(f"PRAGMA user_version = {version}")
                database.commit()
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "_").split("_")[1] not in _FILE_PROBLEMS:
            raise  # a mistake in the caller's SQL or data says nothing about the file
        raise WorkshopError(f"{path} cannot be used: {error}.") from error
