"""A trace as a timeline. Folding is plain HTML, so it needs no script."""

from html import escape

from support_desk.step_view.run import in_steady_order
from workshop.tracing.collect import Step
from workshop.views import view
from workshop.views.trace_text import badge, outcome, title, tree_text
from workshop.views.view import View, html_view, text_block

_STYLE = """<style>
.ws-trace summary{display:grid;grid-template-columns:minmax(0,1fr) 32% 5em;gap:.7em;
 align-items:center;padding:.16em .3em;cursor:pointer;list-style:none;border-radius:4px}
.ws-trace summary::-webkit-details-marker{display:none}
.ws-trace summary:hover,.ws-trace .ws-facts[open]{background:#7c859422}
.ws-trace .ws-name{white-space:nowrap;overflow:hidden;text-overflow:ellipsis}
.ws-trace .ws-name::before{content:"▸ ";opacity:.6}
.ws-trace details[open]>summary .ws-name::before{content:"▾ "}
.ws-trace .ws-badge{display:inline-block;min-width:2.9em;text-align:center;font-size:.85em;
 font-weight:700;border:1.5px solid;border-radius:4px;padding:0 .25em}
.ws-trace .ws-track{height:.95em;background:#7c85941c;border-radius:3px}
.ws-trace .ws-bar{height:100%;min-width:3px;border-radius:3px}
.ws-trace .ws-time{text-align:right;font-variant-numeric:tabular-nums}
.ws-trace .ws-detail{margin:.2em .6em .4em;padding:.2em .8em;border-left:2px solid #7c859466}
.ws-trace .ws-more>summary{display:block;opacity:.75}
@media (max-width:40em){
 .ws-trace summary{grid-template-columns:minmax(0,1fr) 4.5em;row-gap:.1em}
 .ws-trace .ws-name{grid-column:1/-1;white-space:normal;overflow-wrap:anywhere}
 .ws-trace .ws-track{height:.4em}
 .ws-trace .ws-time{font-size:.8em}
}
</style>"""


def colour(step: Step) -> str:
    if step.failed:
        return view.RED
    by_protocol = {"MCP": view.GREEN, "A2A": view.PURPLE}.get(step.protocol)
    return by_protocol or {"model": view.BLUE, "tool": view.AMBER}.get(step.kind, view.GREY)


def duration(step: Step) -> str:
    if step.end is None:
        return ""
    seconds = step.end - step.start
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"


def totals(root: Step) -> str:
    steps = list(root.walk())
    counts = {
        "process": len({step.pid for step in steps}),
        "model call": sum(step.kind == "model" for step in steps),
        "token": sum(step.tokens_in + step.tokens_out for step in steps),
    }
    plural = {"process": "es"}
    said = [f"{n:,} {what}{plural.get(what, 's') * (n != 1)}" for what, n in counts.items()]
    estimated = any(step.kind == "model" and ":" not in step.name for step in steps)
    return ", ".join(said) + " (estimated)" * estimated


def timeline_view(root: Step) -> View:
    note = f'<div style="opacity:.75;margin:.3em">{totals(root)}. Click a row to open or fold it.</div>'
    return html_view(
        tree_text(root), f'{_STYLE}<div class="ws-trace">{_row(root, root, 0)}{note}</div>'
    )


def _row(step: Step, root: Step, depth: int) -> str:
    whole = max((root.end or root.start) - root.start, 1e-6)
    left = min(100, max(0, (step.start - root.start) / whole * 100))
    width = min(100 - left, ((step.end or root.start + whole) - step.start) / whole * 100)
    tint, indent = colour(step), f"margin-left:{depth * 1.1:.1f}em"
    words = escape(f"{title(step)} {outcome(step)}")
    summary = (
        f'<summary><span class="ws-name" style="{indent}" title="{words}">'
        f'<span class="ws-badge" style="border-color:{tint};background:{tint}30">{badge(step)}</span> '
        f'{words}</span><div class="ws-track"><div class="ws-bar" style="background:{tint};'
        f'margin-left:{left:.2f}%;width:{width:.2f}%"></div></div>'
        f'<span class="ws-time">{duration(step)}</span></summary>'
    )
    if not step.children:
        return f'<details class="ws-facts">{summary}<div style="{indent}">{_facts(step)}</div></details>'
    children = "".join(_row(child, root, depth + 1) for child in in_steady_order(step.children))
    # A call's facts are those of the server's step inside it, so only that one shows them.
    if step.kind in ("server", "tool"):
        children += (
            f'<details class="ws-more" style="margin-left:{depth * 1.1 + 2:.1f}em">'
            f"<summary>▸ its input and output</summary>{_facts(step)}</details>"
        )
    return f"<details open>{summary}{children}</details>"


def _facts(step: Step) -> str:
    facts = [f"Process: {step.process} (id {step.pid})"]
    facts += [f"Protocol: {step.protocol}"] * bool(step.protocol)
    facts += [f"Tokens: {step.tokens_in} in, {step.tokens_out} out"] * (step.kind == "model")
    return (
        f'<div class="ws-detail">{escape(" · ".join(facts))}'
        f"<div><b>Input</b></div>{text_block(step.input, code=True)}"
        f"<div><b>{'Error' if step.failed else 'Output'}</b></div>{text_block(step.output, code=True)}"
        "</div>"
    )
