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
class Arrow:
    time: float
    source: str
    target: str
    label: str
    colour: str
    is_reply: bool = False


def _arrows(step: Step) -> Iterator[Arrow]:
    here, tint = step.process, colour(step)
    there = next((child.process for child in step.children), "(not traced)")
    if step.kind == "call":
        yield Arrow(step.start, here, there, f"{step.protocol} {brief(asked(step), 48)}", tint)
    elif step.kind in ("model", "tool"):
        who = "model" if step.kind == "model" else step.name
        yield Arrow(step.start, here, here, brief(f"{who} {outcome(step)}", 52), tint)
    for child in in_steady_order(step.children):
        yield from _arrows(child)
    if step.kind == "call" and step.end:
        yield Arrow(step.end, there, here, brief(step.output, 40), tint, is_reply=True)


def sequence_view(root: Step) -> View:
    arrows = list(_arrows(root))
    names = dict.fromkeys([root.process, *(arrow.target for arrow in arrows)])
    x = {name: 80 + _COLUMN * index for index, name in enumerate(names)}
    width, height = _COLUMN * len(x) + 60, _ROW * len(arrows) + 60
    shapes = [
        f'<path d="M{at} 30V{height}" stroke="#7c859477"/>'
        f'<rect x="{at - 76}" y="1" width="152" height="29" rx="5" fill="#7c859426" stroke="#7c8594"/>'
        f'<text x="{at}" y="21" text-anchor="middle" font-weight="700">{escape(brief(name, 18))}</text>'
        for name, at in x.items()
    ]
    for row, arrow in enumerate(sorted(arrows, key=lambda arrow: arrow.time)):
        shapes.append(_draw(arrow, x[arrow.source], x[arrow.target], 62 + _ROW * row))
    svg = (
        f'<svg viewBox="0 0 {width} {height}" style="width:100%;max-width:{width}px" role="img" '
        f'font-size="14" fill="currentColor">{"".join(shapes)}</svg>'
    )
    lines = [
        f"{arrow.source}{'' if arrow.source == arrow.target else f' → {arrow.target}'}: {arrow.label}"
        for arrow in arrows
    ]
    return html_view("\n".join(lines), svg)


def _draw(arrow: Arrow, start: int, end: int, y: int) -> str:
    label = escape(arrow.label)
    if start == end:
        dot = f'<circle cx="{start}" cy="{y - 7}" r="6" fill="{arrow.colour}"/>'
        return f'{dot}<text x="{start + 12}" y="{y - 2}">{label}</text>'
    back = -9 if end > start else 9
    dashes = 'stroke-dasharray="6 4"' * arrow.is_reply
    return (
        f'<path d="M{start} {y}H{end}" stroke="{arrow.colour}" stroke-width="2" {dashes}/>'
        f'<path d="M{end} {y}l{back} -5v10z" fill="{arrow.colour}"/>'
        f'<text x="{min(start, end) + 12}" y="{y - 6}">{label}</text>'
    )
