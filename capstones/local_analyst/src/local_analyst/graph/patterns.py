"""Noticing a query that asks for an edge which the schema does not have.

A database finds no match for it and reports no error, so a model would answer "none".
"""

import re
from collections.abc import Iterator

_NODE = r"\(\s*(\w*)\s*((?::\s*\w+\s*)*)(?:\{[^{}]*\}\s*)?\)"
_ARROW = r"\s*(<?)-\s*\[\s*\w*\s*:\s*(\w+)\s*(?:\{[^{}]*\}\s*)?\]\s*-(>?)\s*"
# A lookahead, because in (a)-[:X]->(b)-[:Y]->(c) the node b belongs to two edges.
_EDGE = re.compile(f"(?={_NODE}{_ARROW}{_NODE})")

Edge = tuple[set[str], str, set[str]]
"""The labels at its start, its type, and the labels at its end."""


def against_schema(query: str, schema: str) -> str | None:
    """What to tell the model about the first such edge. Forms that it cannot read pass."""
    real = [edge for edge, _ in _edges(schema)]
    for (start, kind, end), directed in _edges(query):
        ends = [(a, b) for a, other, b in real if other == kind]
        allowed = ends if directed else ends + [(b, a) for a, b in ends]
        if ends and not any(start <= a and end <= b for a, b in allowed):
            there = ", ".join(_written(a, kind, b) for a, b in ends)
            return f"The graph has no {_written(start, kind, end)}. It has {there}."
    return None


def _edges(cypher: str) -> Iterator[tuple[Edge, bool]]:
    """Each edge, and whether it has a direction. A variable has the labels given to it earlier."""
    for match in _EDGE.finditer(cypher):
        left, left_labels, back, kind, forth, right, right_labels = match.groups()
        earlier = {
            name: labels for name, labels in re.findall(_NODE, cypher[: match.start()]) if labels
        }
        start, end = (
            set(re.findall(r"\w+", labels or (name and earlier.get(name, ""))))
            for name, labels in [(left, left_labels), (right, right_labels)]
        )
        yield ((end, kind, start) if back else (start, kind, end)), bool(back) != bool(forth)


def _written(start: set[str], kind: str, end: set[str]) -> str:
    a, b = ("".join(f":{label}" for label in sorted(labels)) for labels in (start, end))
    return f"({a})-[:{kind}]->({b})"
