"""Running a learner's code so that an endless loop can be stopped."""

import asyncio
import contextlib
import ctypes
import inspect
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from workshop.processes.deadline import Deadline


class TooSlow(Exception):
    """The work was stopped at its time limit."""

    def __init__(self, deadline: Deadline) -> None:
        super().__init__(
            "when the check gave up, but other programs kept this computer too busy to judge it. "
            "Close some, and check again."
            if deadline.too_busy
            else f"after {deadline.seconds:g} seconds, so it was stopped. "
            "Look for a loop that never ends, or a wait for something that never comes."
        )


class _Stop(SystemExit):
    """Raised inside a runaway thread. `except Exception` does not catch it."""


def run_limited(work: Callable[[], Any], seconds: float, files: set[str]) -> None:
    """Run plain or async `work`. Past the limit, or on an interrupt, stop it.

    Any other thread that is running code from `files`, such as a graph's worker, is stopped too.
    """
    outcome: Future[None] = Future()
    cancel: list[Callable[[], object]] = []

    async def awaited(waiting: Any) -> None:
        loop, task = asyncio.get_running_loop(), asyncio.ensure_future(waiting)
        cancel.append(lambda: loop.call_soon_threadsafe(task.cancel))
        # A failed attempt's leftover jobs would otherwise print tracebacks in a later cell.
        loop.set_exception_handler(lambda *_: None)
        await task

    def run() -> None:
        try:
            if inspect.isawaitable(result := work()):
                asyncio.run(awaited(result))
        except BaseException as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(None)

    worker = threading.Thread(target=run, name="check", daemon=True)
    worker.start()
    deadline = Deadline(seconds)
    try:
        while not wait([outcome], 0.05).done:  # short, as Windows cannot interrupt a long wait
            if deadline.passed():
                raise TooSlow(deadline)
    except BaseException:
        for ask in cancel:
            with contextlib.suppress(RuntimeError):
                ask()
        _stop(worker, files)
        raise
    outcome.result()


def _stop(worker: threading.Thread, files: set[str]) -> None:
    # Only threads inside the learner's code are stopped, so a check's own clean-up can finish.
    # The exception is raised repeatedly, because a bare `except:` in their loop may catch it.
    deadline = time.monotonic() + 8
    while worker.is_alive() and time.monotonic() < deadline:
        for thread, frame in sys._current_frames().items():
            inside = any(f.f_code.co_filename in files for f, _ in traceback.walk_stack(frame))
            if inside and thread != threading.get_ident():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(_Stop)
                )
        worker.join(0.01)
