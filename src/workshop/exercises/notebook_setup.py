"""`setup`, the first cell of every lesson."""

from contextlib import suppress
from functools import cache
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from workshop import patches
from workshop.environment import prepare_environment
from workshop.errors import WorkshopError, describe
from workshop.exercises.capstones import require_capstone
from workshop.exercises.reporting import report_soon
from workshop.exercises.stale_definitions import watch_definitions
from workshop.models.local import shared_server
from workshop.notices import notice, print_notices
from workshop.processes.child import collect_garbage_less_often
from workshop.processes.launch import new_log
from workshop.settings import PRACTICE, read_settings
from workshop.settings_advice import settings_problems
from workshop.tracing.tool_spans import trace_tools
from workshop.views import view
from workshop.views.display import emit
from workshop.views.graphs import graph_view
from workshop.views.live import CellProgress
from workshop.views.view import html_view, panel, text_block

_FIXES = {
    "Recursion limit of": "The agent kept calling tools. Reword the task, or try another model.",
    "does not support sync invocation": "These tools are async: write `await agent.ainvoke(...)`.",
    "cannot be called from a running event loop": "In a notebook, write `await main()` instead.",
}


def setup(capstone: str | None = None) -> None:
    """Prepare the notebook, and say which model it will use."""
    if capstone:
        require_capstone(capstone)
    collect_garbage_less_often()
    prepare_environment()
    print_notices()
    trace_tools()
    patches.send_stdio_errors_to(new_log("stdio").open("a", encoding="utf-8"))
    patches.keep_cells_interruptible()
    if InteractiveShell.initialized():
        _draw_graphs_locally()
        InteractiveShell.instance().set_custom_exc((RuntimeError,), _show_fix)
        _show_progress_of_slow_cells()
        watch_definitions(InteractiveShell.instance())
    for problem in settings_problems(settings := read_settings()):
        notice(problem)
    report_soon()  # in case the class board missed the last kernel's reports
    shared_server.prepare(settings)
    model = settings.model
    if model == PRACTICE:
        model = "the practice model, a small program and not an LLM. No key or network is needed"
    text = f"Ready. Model: {model}."
    emit(html_view(text, panel(view.BLUE, text_block(text))))


def _show_fix(shell: Any, kind: Any, error: Any, traceback: Any, tb_offset: Any = None) -> None:
    """For a few well-known errors, show the fix in place of a page of library frames."""
    if fix := next((fix for text, fix in _FIXES.items() if text in str(error)), None):
        error._render_traceback_ = lambda: [
            f"✗ {describe(error).partition('. ')[0].rstrip('.')}. {fix}"
        ]
    shell.showtraceback((kind, error, traceback), tb_offset=tb_offset)


@cache
def _show_progress_of_slow_cells() -> None:
    def model_is_live() -> bool:
        with suppress(WorkshopError):  # the cell itself reports a .env that cannot be read
            return read_settings().model_is_live
        return False

    progress, events = CellProgress(model_is_live), InteractiveShell.instance().events
    events.register("pre_run_cell", progress.pre_run_cell)
    events.register("post_run_cell", progress.post_run_cell)


def _draw_graphs_locally() -> None:
    # Left alone, a graph on a cell's last line is sent to a web service to be drawn.
    formatter: Any = InteractiveShell.instance().display_formatter
    formatter.mimebundle_formatter.for_type_by_name(
        "langgraph.pregel.main", "Pregel", lambda graph: graph_view(graph)._repr_mimebundle_()
    )
