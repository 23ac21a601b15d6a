"""A graph as Mermaid, which JupyterLab draws without a network."""

import re

from langgraph.pregel import Pregel

from workshop.views.view import View


def graph_view(compiled: Pregel) -> View:
    graph = compiled.get_graph()
    edges = sorted((edge.source, edge.target, edge.conditional) for edge in graph.edges)
    ids = {node: f"n{number}" for number, node in enumerate(graph.nodes)}
    drawing = ["flowchart LR"]
    for node, node_id in ids.items():
        # Entity codes keep a node's name from being read as Mermaid.
        label = re.sub(r"[^\w ]", lambda found: f"#{ord(found[0])};", _name(node))
        drawing.append(
            f'{node_id}(["{label}"])' if node != _name(node) else f'{node_id}["{label}"]'
        )
    drawing += [f"{ids[a]} {'-.->' if maybe else '-->'} {ids[b]}" for a, b, maybe in edges]
    text = [f"{_name(a)} → {_name(b)}{' (conditional)' * maybe}" for a, b, maybe in edges]
    return View("\n".join(text), {"text/vnd.mermaid": "\n".join(drawing)})


def _name(node: str) -> str:
    return {"__start__": "START", "__end__": "END"}.get(node, node)
