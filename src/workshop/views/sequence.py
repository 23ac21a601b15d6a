"""A trace as a sequence diagram: a column for each process, with time running down.

It is drawn with boxes and inline styles, because JupyterLab removes SVG and style sheets from a
notebook that it does not trust, such as one in a fresh clone.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from support_desk.step_view.run import in_steady_order
from workshop.tracing.collect import Step
from workshop.views.timeline import colour
from workshop.views.trace_text import asked, brief, outcome
from workshop.views.view import View, html_view

_HEAD = (
    "border:1px solid #7c8594;border-radius:5px;padding:.25em 0;text-align:center;"
    "font-weight:700;font-size:min(1em,2.8vw);overflow-wrap:anywhere"
)
_LIFELINE = "position:absolute;top:0;bottom:0;border-left:1px solid #7c8594;opacity:.45"
_TEXT = "padding-top:.15em;overflow-wrap:anywhere"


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
    share = 100 / len(names)
    x = {name: share * (index + 0.5) for index, name in enumerate(names)}
    heads = "".join(
        f'<div style="width:{share:.2f}%;box-sizing:border-box;padding:0 1px">'
        f'<div style="{_HEAD}">{_breakable(name)}</div></div>'
        for name in x
    )
    lifelines = "".join(f'<div style="{_LIFELINE};left:{at:.2f}%"></div>' for at in x.values())
    in_order = sorted(arrows, key=lambda arrow: arrow.time)
    rows = "".join(_draw(arrow, x[arrow.source], x[arrow.target]) for arrow in in_order)
    html = (
        f'<div class="ws-sequence" style="line-height:1.2"><div style="display:flex">{heads}</div>'
        f'<div style="position:relative;padding:.2em 0">{lifelines}{rows}</div></div>'
    )
    lines = [
        f"{arrow.source}{'' if arrow.source == arrow.target else f' → {arrow.target}'}: {arrow.label}"
        for arrow in arrows
    ]
    return html_view("\n".join(lines), html)


def _breakable(name: str) -> str:
    return escape(brief(name, 24)).replace("_", "_<wbr>")


def _draw(arrow: Arrow, start: float, end: float) -> str:
    """`start` and `end` are percentages of the diagram's width."""
    left, right = sorted((start, end))
    label = escape(arrow.label)
    ends_at_line = left > 55  # on the right, there is more room for a label before the line
    if start == end:
        dot = f'<span style="color:{arrow.colour}">●</span>'
        if ends_at_line:
            place = f"margin-right:{100 - left:.2f}%;text-align:right;position:relative;left:.3em"
            return f'<div style="{place};{_TEXT}">{label} {dot}</div>'
        place = f"margin-left:{left:.2f}%;position:relative;right:.3em"
        return f'<div style="{place};{_TEXT}">{dot} {label}</div>'
    place = f"margin-left:{left:.2f}%"
    if ends_at_line:
        place = f"margin-right:{100 - right:.2f}%;text-align:right"
    line = f"2px {'dashed' if arrow.is_reply else 'solid'} {arrow.colour}"
    side, base = ("right", "left") if end > start else ("left", "right")
    head = (
        f"position:absolute;{side}:0;top:-4px;border-top:5px solid transparent;"
        f"border-bottom:5px solid transparent;border-{base}:9px solid {arrow.colour}"
    )
    return (
        f'<div style="{place};padding:0 .8em;{_TEXT}">{label}</div>'
        f'<div style="margin:0 {100 - right:.2f}% 4px {left:.2f}%;border-bottom:{line};position:relative">'
        f'<div style="{head}"></div></div>'
    )
