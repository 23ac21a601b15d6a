"""Running a learner's code so that an endless loop can be stopped."""

import asyncio
import contextlib
import ctypes
import inspect
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable
from typing import Any

from workshop.processes.deadline import Deadline

STOP_SECONDS = 8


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

    `files` hold the learner's code. Any thread that is running it, such as a graph's worker, is
    stopped too.
    """
    worker, deadline = _Worker(work), Deadline(seconds)
    worker.start()
    try:
        while not worker.finished.wait(0.05):  # short, as Windows cannot interrupt a long wait
            if deadline.passed():
                raise TooSlow(deadline)
    except BaseException:
        worker.stop(files)
        raise
    if worker.error:
        raise worker.error


class _Worker(threading.Thread):
    """A thread, not a process, because the learner's function exists only in this kernel."""

    def __init__(self, work: Callable[[], Any]) -> None:
        super().__init__(name="check", daemon=True)
        self.finished = threading.Event()
        self.error: BaseException | None = None
        self._work = work
        self._task: asyncio.Future[Any] | None = None

    def run(self) -> None:
        try:
            if inspect.isawaitable(result := self._work()):
                asyncio.run(self._await(result))
        except BaseException as error:
            self.error = error
        self.finished.set()

    async def _await(self, result: Awaitable[Any]) -> None:
        # A failed attempt's leftover tasks would otherwise print tracebacks in a later cell.
        asyncio.get_running_loop().set_exception_handler(lambda *_: None)
        self._task = asyncio.ensure_future(result)
        await self._task

    def stop(self, files: set[str]) -> None:
        """Code that waits is cancelled. Code that loops gets an exception."""
        if self._task:
            with contextlib.suppress(RuntimeError):  # its loop has just closed
                self._task.get_loop().call_soon_threadsafe(self._task.cancel)
        # Repeated, because a bare `except:` in the learner's loop may catch one.
        give_up_at = time.monotonic() + STOP_SECONDS
        while self.is_alive() and time.monotonic() < give_up_at:
            _interrupt_threads_in(files)
            self.join(0.01)


def _interrupt_threads_in(files: set[str]) -> None:
    """Threads that are outside these files are left alone, so that a check can clean up."""
    for thread, frame in sys._current_frames().items():
        inside = any(f.f_code.co_filename in files for f, _ in traceback.walk_stack(frame))
        if inside and thread != threading.get_ident():
            # Python has no public way to raise an exception in another thread.
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread), ctypes.py_object(_Stop)
            )
