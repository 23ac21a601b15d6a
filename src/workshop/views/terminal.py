"""A trace as a tree in a terminal."""

from rich.table import Table
from rich.text import Text

from workshop.tracing.collect import Step
from workshop.views.timeline import colour, duration
from workshop.views.trace_text import badge, branches, outcome, title


def terminal_tree(root: Step) -> Table:
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(overflow="ellipsis", no_wrap=True, ratio=1)
    table.add_column(justify="right", style="dim", no_wrap=True, width=8)
    for lead, step in branches(root):
        label = ("" if step is root else f"{badge(step)} ", f"bold {colour(step)}")
        result = f" {outcome(step)}" if step.end else " …"
        table.add_row(Text.assemble((lead, "dim"), label, title(step), result), duration(step))
    return table
