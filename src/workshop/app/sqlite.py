"""Opening a SQLite file that holds a user's data, and so has a format version."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from workshop.errors import WorkshopError

_FILE_PROBLEMS = ("BUSY", "CANTOPEN", "CORRUPT", "FULL", "IOERR", "NOTADB", "PERM", "READONLY")


@contextmanager
def open_database(path: Path, version: int, schema: str = "") -> Iterator[sqlite3.Connection]:
    """A new file gets the schema and the version. A newer or damaged one is left as it is.

    Two processes may both find the file new, so the schema must say IF NOT EXISTS.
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
            if not found:
                database.executescript(
                    f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {version}; COMMIT;"
                )
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "_").split("_")[1] not in _FILE_PROBLEMS:
            raise  # a mistake in the caller's SQL or data says nothing about the file
        raise WorkshopError(f"{path} cannot be used: {error}.") from error
