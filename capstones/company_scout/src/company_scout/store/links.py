"""Companies, clients, partners and industries as a graph, in the embedded Ladybug database.

The graph is drawn in memory from the catalogue whenever the links have changed. So a kill cannot
leave the two out of step, and Ladybug's rule of one writing process never gets in the way.
"""

from functools import lru_cache
from typing import Any, cast

import ladybug

from company_scout.store.catalogue import Catalogue
from workshop.app import load_ladybug

SHARED = """
MATCH (a:Company)-[:Has]->(thing:Thing {kind: $kind})<-[:Has]-(b:Company)
WHERE a.name = $company AND b.name <> a.name OR $company = '' AND a.name < b.name
RETURN a.name, b.name, collect(thing.name)
"""


def sharing(catalogue: Catalogue, kind: str, company: str = "") -> list[tuple[str, str, list[str]]]:
    """Pairs of companies with a client, partner or industry in common, the closest first."""
    if not (links := tuple(catalogue.links())):
        return []
    load_ladybug()
    with ladybug.Connection(_graph(links)) as connection:
        result = cast(Any, connection.execute(SHARED, {"kind": kind, "company": company}))
        pairs = [(one, other, sorted(things)) for one, other, things in result.get_all()]
    return sorted(pairs, key=lambda pair: (-len(pair[2]), pair))


@lru_cache(maxsize=1)
def _graph(links: tuple[tuple[str, str, str], ...]) -> ladybug.Database:
    # Left alone, Ladybug reserves most of the machine's memory.
    graph = ladybug.Database(buffer_pool_size=2**28, max_db_size=2**30, max_num_threads=1)
    things = {f"{kind}:{name.casefold()}": [kind, name] for _, kind, name in links}
    edges = {(company, f"{kind}:{name.casefold()}") for company, kind, name in links}
    with ladybug.Connection(graph) as connection:
        connection.execute("CREATE NODE TABLE Company (name STRING PRIMARY KEY)")
        connection.execute(
            "CREATE NODE TABLE Thing (key STRING PRIMARY KEY, kind STRING, name STRING)"
        )
        connection.execute("CREATE REL TABLE Has (FROM Company TO Thing)")
        _copy(connection, "Company", [[name] for name in {company for company, _ in edges}])
        _copy(connection, "Thing", [[key, *thing] for key, thing in things.items()])
        _copy(connection, "Has", [list(edge) for edge in edges])
    return graph


def _copy(connection: ladybug.Connection, table: str, rows: list[list[str]]) -> None:
    columns = ", ".join(f"row[{n + 1}]" for n in range(len(rows[0])))
    connection.execute(f"COPY {table} FROM (UNWIND $rows AS row RETURN {columns})", {"rows": rows})
