"""One event loop, in a thread of its own, that owns every held connection.

A connection must be closed by the task that opened it, but each notebook cell is a new task.
A loop of our own can also start subprocesses on Windows, which a kernel's loop cannot.
"""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_lock = threading.Lock()
_loop: asyncio.AbstractEventLoop | None = None


def _background_loop() -> asyncio.AbstractEventLoop:
    global _loop
    with _lock:
        if _loop is None:
            if sys.platform == "win32":
                _loop = asyncio.ProactorEventLoop()
            else:
                _loop = asyncio.new_event_loop()
            threading.Thread(target=_loop.run_forever, name="connections", daemon=True).start()
        return _loop


async def in_background(work: Coroutine[Any, Any, T]) -> T:
    """Await `work` on the background loop. Cancelling the caller cancels the work."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, _background_loop()))
