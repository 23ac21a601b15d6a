"""The other forms of a trace: its raw messages, a page to save, and a live tree."""

import json
import re
from html import escape

from rich.table import Table
from rich.text import Text

from workshop.tracing.collect import Step
from workshop.views.data import compact_json
from workshop.views.markdown import markdown_block
from workshop.views.sequence import sequence_view
from workshop.views.timeline import colour, duration, timeline_view
from workshop.views.trace_text import asked, badge, branches, brief, outcome, title
from workshop.views.view import View, html_view, panel, text_block

_IDS_AND_TIMES = re.compile(r'"([\da-f-]{36}|[\d-]{10}T[^"]+|00-[\da-f-]{52})"')


def messages_on_the_wire(root: Step) -> View:
    """The method, params and results of each MCP and A2A request. Each folds open."""
    texts, panels = [], []
    for _, step in branches(root):
        if messages := json.loads(step.wire):
            heading = f"{step.protocol} from {step.process}: {brief(asked(step))}"
            body = "\n".join(
                f"{'←' if index else '→'} {compact_json(message)}"
                for index, message in enumerate(messages)
            )
            texts += [heading, _IDS_AND_TIMES.sub('"…"', body)]
            summary = f'<summary style="cursor:pointer"><b>{escape(heading)}</b></summary>'
            opened = " open" * (len(messages) == 2)
            folded = f"<details{opened}>{summary}{text_block(body, code=True)}</details>"
            panels.append(panel(colour(step), folded))
    nothing = "No MCP or A2A message was sent."
    return html_view("\n".join(texts) or nothing, "".join(panels) or nothing)


FORMS = {"timeline": timeline_view, "sequence": sequence_view, "wire": messages_on_the_wire}


def trace_page(root: Step, task: str, answer: str) -> str:
    """One page that needs no network."""
    sections = {"Task": text_block(task), "Answer": markdown_block(answer) or text_block(answer)}
    sections |= {name.title(): form(root).rich["text/html"] for name, form in FORMS.items()}
    body = "".join(f"<h2>{name}</h2>{html}" for name, html in sections.items())
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Agent Workshop trace</title>'
        '<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">'
        f'<body style="font:16px/1.45 system-ui,sans-serif;max-width:72rem;margin:auto;padding:1em">{body}'
    )


def terminal_tree(root: Step) -> Table:
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(overflow="ellipsis", no_wrap=True, ratio=1)
    table.add_column(justify="right", style="dim", no_wrap=True, width=8)
    for lead, step in branches(root):
        label = ("" if step is root else f"{badge(step)} ", f"bold {colour(step)}")
        result = f" {outcome(step)}" if step.end else " …"
        table.add_row(Text.assemble((lead, "dim"), label, title(step), result), duration(step))
    return table
