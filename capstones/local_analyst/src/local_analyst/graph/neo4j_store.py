"""The graph on a Neo4j server, which may hold the user's own data as well as their articles."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

from local_analyst.graph.articles import Article
from local_analyst.graph.guard import as_name, only_reading_neo4j
from local_analyst.graph.query import MAX_ROWS, Rows, query_limits
from local_analyst.graph.runner import plain
from workshop import WorkshopError

BATCH_SIZE = 1000
SAMPLE_SIZE = 1000
"""Neo4j declares no schema, so it is read from this many nodes, or edges, of each kind."""
MAX_KINDS = 40

_UNKNOWN_NAME = ("01N50", "01N51", "01N52")
"""The warnings for a label, an edge's type and a property that the database has never seen."""

_INDEXED = {"Article": "title", "Author": "name", "Topic": "name"}
# MERGE cannot match a missing year, so an article is looked up and, if it is new, created.
_SAME_ARTICLE = """(article:Article {title: row.title})
    WHERE coalesce(article.year, -1) = coalesce(row.year, -1)"""
_ADD_ARTICLES = f"""UNWIND $rows AS row
    OPTIONAL MATCH {_SAME_ARTICLE}
    WITH row, article WHERE article IS NULL
    CREATE (:Article {{title: row.title, year: row.year}})"""
_ADD_EDGES = f"""UNWIND $rows AS row
    MATCH {_SAME_ARTICLE}
    FOREACH (name IN row.authors | MERGE (a:Author {{name: name}}) MERGE (a)-[:WROTE]->(article))
    FOREACH (name IN row.topics | MERGE (t:Topic {{name: name}}) MERGE (article)-[:ABOUT]->(t))"""


@dataclass(frozen=True)
class Neo4jGraph:
    uri: str
    username: str = "neo4j"
    password: str | None = field(default=None, repr=False)
    database: str | None = None

    dialect = "The database is Neo4j 5. Use no CALL and no APOC."

    def run(self, query: str) -> Rows:
        query = only_reading_neo4j(query)
        with self._reading() as transaction:
            result = transaction.run(query)
            columns, records = list(result.keys()), result.fetch(MAX_ROWS + 1)
            statuses = result.consume().gql_status_objects
        # Neo4j answers a misspelt name with no rows and a warning, which would pass for "none".
        if unknown := [s.status_description for s in statuses if s.gql_status in _UNKNOWN_NAME]:
            raise WorkshopError(" ".join(dict.fromkeys(unknown))[:1000])
        rows = [[plain(value) for value in record.data().values()] for record in records]
        return Rows(columns, rows[:MAX_ROWS], cut=len(rows) > MAX_ROWS)

    def schema(self) -> str:
        with self._reading() as transaction:
            if not transaction.run("MATCH (n) RETURN 1 LIMIT 1").value():
                raise WorkshopError(
                    "The Neo4j database is empty. Upload articles, or run `local-analyst load FILE`."
                )
            labels = transaction.run("CALL db.labels()").value()
            types = transaction.run("CALL db.relationshipTypes()").value()
            lines = [_describe_nodes(transaction, label) for label in sorted(labels)[:MAX_KINDS]]
            lines += [_describe_edges(transaction, kind) for kind in sorted(types)[:MAX_KINDS]]
        if max(len(labels), len(types)) > MAX_KINDS:
            lines.append(f"Only the first {MAX_KINDS} labels and types of edge are listed.")
        return "\n".join(lines)

    def load(self, articles: list[Article]) -> int:
        """Add what is missing, and give the number of new articles. Nothing is changed or deleted.

        So a load that was cut off can simply be run again.
        """

        def add(transaction: neo4j.ManagedTransaction, rows: list[dict[str, Any]]) -> int:
            added = transaction.run(_ADD_ARTICLES, rows=rows).consume().counters.nodes_created
            transaction.run(_ADD_EDGES, rows=rows).consume()
            return added

        with self._session(neo4j.WRITE_ACCESS) as session:
            for label, key in _INDEXED.items():
                session.run(f"CREATE INDEX IF NOT EXISTS FOR (n:{label}) ON (n.{key})").consume()
            batches = (articles[n : n + BATCH_SIZE] for n in range(0, len(articles), BATCH_SIZE))
            return sum(session.execute_write(add, [*map(asdict, batch)]) for batch in batches)

    @contextmanager
    def _reading(self) -> Iterator[neo4j.Transaction]:
        """A read transaction, which the server ends at the time limit. It is never committed."""
        with self._session(neo4j.READ_ACCESS) as session:
            transaction = session.begin_transaction(timeout=query_limits().seconds)
            try:
                yield transaction
            finally:
                transaction.close()

    @contextmanager
    def _session(self, access: str) -> Iterator[neo4j.Session]:
        try:
            if not self.uri.startswith(("bolt", "neo4j")):  # such as that of Neo4j's own page
                raise ConfigurationError
            with (
                neo4j.GraphDatabase.driver(
                    self.uri,
                    auth=(self.username, self.password) if self.password else None,
                    connection_timeout=10,
                    telemetry_disabled=True,
                ) as driver,
                driver.session(
                    database=self.database, default_access_mode=access, fetch_size=MAX_ROWS + 1
                ) as session,
            ):
                yield session
        except AuthError:
            raise WorkshopError(
                "Neo4j refused the sign-in. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except Neo4jError as error:
            if "TransactionTimedOut" in (error.code or ""):
                limit = query_limits().seconds
                raise WorkshopError(f"It was stopped at the time limit of {limit:g} s.") from None
            raise WorkshopError(str(error.message)[:1000]) from None
        except ConfigurationError:
            raise WorkshopError(
                "NEO4J_URI should look like bolt://127.0.0.1:7687 or neo4j+s://HOST, with no "
                "name or password in it."
            ) from None
        except (DriverError, ValueError):  # the driver's error for a host that has no address
            raise WorkshopError(
                f"No Neo4j server answers at {urlsplit(self.uri).netloc}. Check NEO4J_URI, or "
                "remove it to use the built-in graph."
            ) from None


def _describe_nodes(transaction: neo4j.Transaction, label: str) -> str:
    some = f"MATCH (n:{_quoted(label)}) WITH n LIMIT {SAMPLE_SIZE}"
    line = f"(:{as_name(label)}{_properties(transaction, some)})"
    names = transaction.run(
        f"{some} WITH properties(n).name AS name WHERE name IS :: STRING NOT NULL "
        "RETURN left(name, 60) ORDER BY name LIMIT 3"
    ).value()
    return f"{line}  such as {names}" if names else line


def _describe_edges(transaction: neo4j.Transaction, kind: str) -> str:
    some = f"MATCH (a)-[n:{_quoted(kind)}]->(b) WITH a, n, b LIMIT {SAMPLE_SIZE}"
    edge = f"[:{as_name(kind)}{_properties(transaction, some)}]"
    ends = transaction.run(f"{some} RETURN DISTINCT labels(a), labels(b) LIMIT 10").values()
    nodes = [
        ["".join(f":{as_name(label)}" for label in labels) for labels in pair] for pair in ends
    ]
    return "\n".join(sorted(f"({start})-{edge}->({end})" for start, end in nodes))


def _properties(transaction: neo4j.Transaction, match: str) -> str:
    found = transaction.run(
        f"{match} UNWIND keys(n) AS key RETURN key, min(valueType(n[key])) ORDER BY key LIMIT 40"
    ).values()
    listed = ", ".join(f"{as_name(key)}: {kind.replace(' NOT NULL', '')}" for key, kind in found)
    return f" {{{listed}}}" if listed else ""


def _quoted(name: str) -> str:
    """A label cannot be a parameter. Neo4j reads \\u0060 as a backtick, even between backticks."""
    return "`{}`".format(name.replace("\\u0060", "`").replace("`", "``"))
