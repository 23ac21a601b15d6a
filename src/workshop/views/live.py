"""Showing a slow run's steps while it goes on."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from typing import Any

from opentelemetry import context
from opentelemetry.trace import set_span_in_context

from workshop.tracing.collect import Step, Trace, open_traces
from workshop.views import view
from workshop.views.trace_text import badge, branches, outcome, title
from workshop.views.view import html_view, panel, text_block

REFRESH_SECONDS = 0.5
SHOWN_STEPS = 20


@contextmanager
def refreshing(draw: Callable[[], object]) -> Iterator[None]:
    """Call `draw` from a thread, again and again, until the block ends."""
    done = threading.Event()

    def loop() -> None:
        while not done.wait(REFRESH_SECONDS):
            draw()

    thread = threading.Thread(target=copy_context().run, args=(loop,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def step_line(step: Step) -> str:
    return f"{badge(step)} {title(step)} {outcome(step) if step.end else '…'}"


def line_printer(root: Callable[[], Step], write: Callable[[str], object]) -> Callable[[], None]:
    """For output that cannot be redrawn: each call writes the steps that are new or have ended."""
    written: set[tuple[str, bool]] = set()

    def draw() -> None:
        for lead, step in branches(root()):
            if step.kind not in ("run", "server") and (step.id, bool(step.end)) not in written:
                written.add((step.id, bool(step.end)))
                write(f"{' ' * len(lead[3:])}{step_line(step)}")

    return draw


class CellProgress:
    """Traces each cell of a notebook, and shows its steps under it until it has finished."""

    def __init__(self, wanted: Callable[[], bool]) -> None:
        self._wanted = wanted
        self._finish: Callable[[], None] | None = None

    def pre_run_cell(self, _info: Any) -> None:
        from IPython.display import DisplayHandle

        if not self._wanted():
            return
        # IPython calls the two hooks in different tasks, so a `with` block cannot span them.
        cell = Trace("cell")
        context.attach(set_span_in_context(cell.span))
        handle, shown = DisplayHandle(), False

        def draw() -> None:
            nonlocal shown
            if text := _running_steps():
                progress = html_view(text, panel(view.GREY, text_block(text, code=True)))
                (handle.update if shown else handle.display)(progress)
                shown = True

        refresh = refreshing(draw)
        refresh.__enter__()

        def finish() -> None:
            refresh.__exit__(None, None, None)
            cell.close()
            if shown:
                handle.update(html_view("", ""))

        self._finish = finish

    def post_run_cell(self, _result: Any) -> None:
        if finish := self._finish:
            self._finish = None
            finish()


def _running_steps() -> str:
    lines = [
        lead + step_line(step) + ("" if step.end else f" {time.time() - step.start:.0f} s")
        for trace in list(open_traces)
        for lead, step in branches(trace.outline)
        if step.kind != "run"
    ]
    return "\n".join(lines[-SHOWN_STEPS:])
