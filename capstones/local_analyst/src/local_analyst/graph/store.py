"""Building the graph in Ladybug, an embedded Cypher database, and reading its schema."""

import os
import tempfile
from pathlib import Path
from typing import Any

import ladybug
import pyarrow as pa

from local_analyst.graph.articles import Article
from local_analyst.paths import fingerprint, folder
from workshop.app import load_ladybug

FORMAT = 1
SIZES: dict[str, Any] = {"buffer_pool_size": 2**29, "max_db_size": 2**32, "max_num_threads": 2}
TABLES = [
    "CREATE NODE TABLE Author(name STRING PRIMARY KEY)",
    "CREATE NODE TABLE Article(id INT64 PRIMARY KEY, title STRING, year INT64)",
    "CREATE NODE TABLE Topic(name STRING PRIMARY KEY)",
    "CREATE REL TABLE WROTE(FROM Author TO Article)",
    "CREATE REL TABLE ABOUT(FROM Article TO Topic)",
]


def build_graph(articles: list[Article]) -> Path:
    """The database for these articles. It is named after them, so it is built only once."""
    load_ladybug()
    name = fingerprint(repr(articles).encode())
    database = folder("graphs") / f"{name}-v{FORMAT}-{ladybug.__version__}.lbug"
    if not database.exists():
        with tempfile.TemporaryDirectory(dir=database.parent) as drafts:
            _fill(Path(drafts) / "draft.lbug", articles)
            os.replace(Path(drafts) / "draft.lbug", database)
    return database


def _fill(path: Path, articles: list[Article]) -> None:
    wrote = [(name, n) for n, article in enumerate(articles) for name in article.authors]
    about = [(n, name) for n, article in enumerate(articles) for name in article.topics]
    text, number = pa.string(), pa.int64()
    contents: dict[str, tuple[list[Any], list[Any]]] = {
        "Author": (sorted({(name,) for name, _ in wrote}), [text]),
        "Article": ([(n, a.title, a.year) for n, a in enumerate(articles)], [number, text, number]),
        "Topic": (sorted({(name,) for _, name in about}), [text]),
        "WROTE": (wrote, [text, number]),
        "ABOUT": (about, [number, text]),
    }
    with ladybug.Database(path, **SIZES) as database, ladybug.Connection(database) as connection:
        for statement in TABLES:
            connection.execute(statement)
        for table, (rows, types) in contents.items():
            if rows:
                columns = {
                    f"c{n}": pa.array([row[n] for row in rows], t) for n, t in enumerate(types)
                }
                connection.execute(f"COPY {table} FROM $rows", {"rows": pa.table(columns)})
        connection.execute("CHECKPOINT")


def read_schema(path: Path) -> str:
    """What the database says that it holds, with a few real values to show their spelling."""
    with (
        ladybug.Database(path, read_only=True, **SIZES) as database,
        ladybug.Connection(database) as connection,
    ):

        def rows(query: str) -> list[Any]:
            result: Any = connection.execute(query)
            return result.get_all()

        lines = []
        for table, kind in rows("CALL show_tables() RETURN name, type ORDER BY type, name"):
            if kind == "REL":
                start, end, *_ = rows(f"CALL show_connection('{table}') RETURN *")[0]
                lines.append(f"(:{start})-[:{table}]->(:{end})")
                continue
            fields = dict(rows(f"CALL table_info('{table}') RETURN name, type"))
            lines.append(f"(:{table} {{{', '.join(f'{n}: {t}' for n, t in fields.items())}}})")
            if "name" in fields:
                names = rows(f"MATCH (n:{table}) RETURN n.name ORDER BY n.name LIMIT 3")
                lines[-1] += f"  such as {[name[:60] for (name,) in names]}"
        return "\n".join(lines)
