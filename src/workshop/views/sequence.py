"""A trace as a sequence diagram: a column for each process, with time running down."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from workshop.tracing.collect import Step
from workshop.views.timeline import colour
from workshop.views.trace_text import asked, brief, in_steady_order, outcome
from workshop.views.view import View, html_view

_COLUMN, _ROW = 185, 31


@dataclass(frozen=True)
class Hop:
    time: float
    source: str
    target: str
    words: str
    colour: str
    is_reply: bool = False


def _hops(step: Step) -> Iterator[Hop]:
    here, tint = step.process, colour(step)
    there = next((child.process for child in step.children), "(not traced)")
    if step.kind == "call":
        yield Hop(step.start, here, there, f"{step.protocol} {brief(asked(step), 48)}", tint)
    elif step.kind in ("model", "tool"):
        who = "model" if step.kind == "model" else step.name
        yield Hop(step.start, here, here, brief(f"{who} {outcome(step)}", 52), tint)
    for child in in_steady_order(step.children):
        yield from _hops(child)
    if step.kind == "call" and step.end:
        yield Hop(step.end, there, here, brief(step.output, 40), tint, is_reply=True)


def sequence_view(root: Step) -> View:
    hops = list(_hops(root))
    names = dict.fromkeys([root.process, *(hop.target for hop in hops)])
    x = {name: 80 + _COLUMN * index for index, name in enumerate(names)}
    width, height = _COLUMN * len(x) + 60, _ROW * len(hops) + 60
    shapes = [
        f'<path d="M{at} 30V{height}" stroke="#7c859477"/>'
        f'<rect x="{at - 76}" y="1" width="152" height="29" rx="5" fill="#7c859426" stroke="#7c8594"/>'
        f'<text x="{at}" y="21" text-anchor="middle" font-weight="700">{escape(brief(name, 18))}</text>'
        for name, at in x.items()
    ]
    for row, hop in enumerate(sorted(hops, key=lambda hop: hop.time)):
        shapes.append(_draw(hop, x[hop.source], x[hop.target], 62 + _ROW * row))
    svg = (
        f'<svg viewBox="0 0 {width} {height}" style="width:100%;max-width:{width}px" role="img" '
        f'font-size="14" fill="currentColor">{"".join(shapes)}</svg>'
    )
    lines = [
        f"{hop.source}{'' if hop.source == hop.target else f' → {hop.target}'}: {hop.words}"
        for hop in hops
    ]
    return html_view("\n".join(lines), svg)


def _draw(hop: Hop, start: int, end: int, y: int) -> str:
    words = escape(hop.words)
    if start == end:
        dot = f'<circle cx="{start}" cy="{y - 7}" r="6" fill="{hop.colour}"/>'
        return f'{dot}<text x="{start + 12}" y="{y - 2}">{words}</text>'
    back = -9 if end > start else 9
    dashes = 'stroke-dasharray="6 4"' * hop.is_reply
    return (
        f'<path d="M{start} {y}H{end}" stroke="{hop.colour}" stroke-width="2" {dashes}/>'
        f'<path d="M{end} {y}l{back} -5v10z" fill="{hop.colour}"/>'
        f'<text x="{min(start, end) + 12}" y="{y - 6}">{words}</text>'
    )
