"""A time limit that is extended while other programs keep the computer busy.

Without that, a correct answer would fail its check on a laptop that is running a model.
"""

import asyncio
import contextlib
import time
from collections.abc import Collection
from typing import Any

import psutil

MAX_STRETCH = 4
"""However busy the computer is, a limit ends after this many times its length."""


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._began = time.monotonic()
        self._available_at_start = _available_cpu_seconds()

    def passed(self) -> bool:
        elapsed = time.monotonic() - self._began
        if elapsed < self.seconds:
            return False
        return not self.too_busy or elapsed > MAX_STRETCH * self.seconds

    @property
    def too_busy(self) -> bool:
        """Whether the work has so far been offered less processor time than its limit."""
        return _available_cpu_seconds() - self._available_at_start < self.seconds

    async def wait(self, futures: Collection[asyncio.Future[Any]]) -> None:
        """Wait until one of the futures is done, or the limit has passed."""
        while not any(future.done() for future in futures) and not self.passed():
            await asyncio.wait(futures, timeout=0.5, return_when=asyncio.FIRST_COMPLETED)


def _available_cpu_seconds() -> float:
    """Processor time that this process and its children used, plus time that nobody used."""
    seconds = psutil.cpu_times().idle
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            used = process.cpu_times()
            seconds += used.user + used.system + used.children_user + used.children_system
    return seconds
