"""Which store holds the graph: a Neo4j server if the settings name one, and otherwise Ladybug."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from local_analyst.graph.articles import Article, read_articles
from local_analyst.graph.query import Rows, run_query
from local_analyst.graph.store import build_graph, read_schema
from local_analyst.paths import neo4j_address
from workshop.settings import read_settings

if TYPE_CHECKING:
    from local_analyst.graph.neo4j_store import Neo4jGraph


@dataclass(frozen=True)
class LadybugGraph:
    path: Path

    dialect = (
        "The database is Ladybug, formerly Kuzu. "
        "It speaks openCypher, without Neo4j's procedures or APOC."
    )

    def schema(self) -> str:
        return read_schema(self.path)

    def run(self, query: str) -> Rows:
        return run_query(self.path, query)


Graph: TypeAlias = "LadybugGraph | Neo4jGraph"
"""The graph agent needs only a store's `dialect`, `schema` and `run`."""


def neo4j_graph() -> "Neo4jGraph | None":
    if not (uri := neo4j_address()):
        return None
    from local_analyst.graph.neo4j_store import Neo4jGraph  # the driver is slow to import

    get = read_settings().get
    username = get("NEO4J_USERNAME") or get("NEO4J_USER") or "neo4j"
    return Neo4jGraph(uri, username, get("NEO4J_PASSWORD"), get("NEO4J_DATABASE"))


def graph_for(articles: Path) -> Graph:
    """Neo4j as it stands, since a question must never load anything into somebody's server."""
    return neo4j_graph() or LadybugGraph(build_graph(read_articles(articles)[0]))


def load(articles: list[Article]) -> tuple[Graph, str]:
    """Put the articles in the store, and say what was done."""
    if server := neo4j_graph():
        added = server.load(articles)
        return server, f"Added {added:,} articles to Neo4j; {len(articles) - added:,} were there."
    authors = {name for article in articles for name in article.authors}
    topics = {name for article in articles for name in article.topics}
    counts = f"{len(articles):,} articles, {len(authors):,} authors and {len(topics):,} topics"
    return LadybugGraph(build_graph(articles)), f"The graph now has {counts}."
