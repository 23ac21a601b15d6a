"""A time limit that allows for a busy computer."""

import asyncio
import contextlib
import time
from collections.abc import Collection
from typing import Any

import psutil

MAX_STRETCH = 4
"""However busy the computer is, a limit ends after this many times its length."""


class Deadline:
    """Counts only the time in which this process and its children ran, or a core was free."""

    def __init__(self, seconds: float) -> None:
        self.seconds = self._left = seconds
        self._began = self._checked = time.monotonic()
        self._available = _available_cpu_seconds()

    def passed(self) -> bool:
        now = time.monotonic()
        if now - self._checked >= 0.5:
            available = _available_cpu_seconds()
            self._left -= min(now - self._checked, max(0.0, available - self._available))
            self._checked, self._available = now, available
        return self._left <= 0 or now - self._began > MAX_STRETCH * self.seconds

    @property
    def too_busy(self) -> bool:
        """Whether other programs took so much time that the work never got all of its own."""
        return self._left > 0

    async def wait(self, futures: Collection[asyncio.Future[Any]]) -> None:
        """Until one of them is done, or the limit has passed."""
        while not any(future.done() for future in futures) and not self.passed():
            await asyncio.wait(futures, timeout=0.5, return_when=asyncio.FIRST_COMPLETED)


def _available_cpu_seconds() -> float:
    seconds = psutil.cpu_times().idle
    for process in [psutil.Process(), *psutil.Process().children(recursive=True)]:
        with contextlib.suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
    return seconds
