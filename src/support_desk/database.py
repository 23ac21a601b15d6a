"""Plain SQL, the same on SQLite and on PostgreSQL."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any

from sqlalchemy import URL, create_engine, make_url, text

Row = dict[str, Any]
Run = Callable[..., list[Row]]

_WRITE = re.compile(
    r"\b(?:(?:INSERT|REPLACE|MERGE)\b.*\bINTO|UPDATE\b.*\bSET|DELETE\s+FROM)\b", re.I | re.S
)


class Database:
    """Its calls block. Each is short, and no transaction stays open across an `await`."""

    _on_write: Callable[[Run], None] | None = None

    def __init__(self, where: Path | str) -> None:
        """`where` is an SQLite file's path, or a PostgreSQL URL."""
        if isinstance(where, Path):
            self.engine = create_engine(URL.create("sqlite", database=str(where)))
            self.run("PRAGMA journal_mode = WAL")  # readers do not wait for a writer
        else:
            url = make_url(where).set(drivername="postgresql+psycopg")
            self.engine = create_engine(url, pool_pre_ping=True)

    def watched(self, on_write: Callable[[Run], None]) -> "Database":
        """The same database. `on_write` runs at the end of each transaction that changed a row."""
        watched = copy(self)
        watched._on_write = on_write
        return watched

    @contextmanager
    def transaction(self) -> Iterator[Run]:
        """Gives a function like `run`. If the block raises, all its statements are undone."""
        wrote = False
        with self.engine.begin() as connection:

            def run(sql: str, **values: Any) -> list[Row]:
                nonlocal wrote
                result = connection.execute(text(sql), {k: _storable(v) for k, v in values.items()})
                rows = [dict(row) for row in result.mappings()] if result.returns_rows else []
                wrote |= bool(_WRITE.search(sql) and (rows or result.rowcount > 0))
                return rows

            yield run
            if wrote and self._on_write:
                self._on_write(run)

    def run(self, sql: str, **values: Any) -> list[Row]:
        """Run one statement, with a value for each `:name` in it, and return its rows."""
        with self.transaction() as run:
            return run(sql, **values)


def _storable(value: Any) -> Any:
    # PostgreSQL's text cannot hold a NUL.
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
