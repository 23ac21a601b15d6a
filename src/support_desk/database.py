"""Plain SQL, the same on SQLite and on PostgreSQL."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, create_engine, make_url, text

Row = dict[str, Any]


class Database:
    """Its calls block. Each is short, and no transaction stays open across an `await`."""

    def __init__(self, where: Path | str) -> None:
        """`where` is an SQLite file's path, or a PostgreSQL URL."""
        if isinstance(where, Path):
            self.engine = create_engine(URL.create("sqlite", database=str(where)))
            self.run("PRAGMA journal_mode = WAL")  # readers do not wait for a writer
        else:
            url = make_url(where).set(drivername="postgresql+psycopg")
            self.engine = create_engine(url, pool_pre_ping=True)

    @contextmanager
    def transaction(self) -> Iterator[Callable[..., list[Row]]]:
        """Gives a function like `run`. If the block raises, all its statements are undone."""
        with self.engine.begin() as connection:

            def run(sql: str, **values: Any) -> list[Row]:
                result = connection.execute(text(sql), {k: _storable(v) for k, v in values.items()})
                return [dict(row) for row in result.mappings()] if result.returns_rows else []

            yield run

    def run(self, sql: str, **values: Any) -> list[Row]:
        """Run one statement, with a value for each `:name` in it, and return its rows."""
        with self.transaction() as run:
            return run(sql, **values)


def _storable(value: Any) -> Any:
    # PostgreSQL's text cannot hold a NUL.
    return value.replace("\0", "\ufffd") if isinstance(value, str) else value
