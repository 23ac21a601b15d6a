"""Things worth telling the user while work goes on, such as a wait for a rate limit."""

import logging
import sys
from collections.abc import Callable
from contextvars import ContextVar

__all__ = ["notice"]

logger = logging.getLogger("workshop")

listener: ContextVar[Callable[[str], None] | None] = ContextVar("notice_listener", default=None)
"""Set by a server for the length of a task, so that notices reach its client too."""


def notice(text: str, level: int = logging.WARNING) -> None:
    logger.log(level, text)
    if forward := listener.get():
        forward(text)


def tip(text: str) -> None:
    """A teaching aid, printed only after `print_notices`."""
    notice(text, logging.INFO)


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because progress bars and kernels replace sys.stderr.
        print(f"Note: {record.getMessage()}", file=sys.stderr, flush=True)


def print_notices() -> None:
    logger.handlers, logger.propagate = [_Printer()], False
    logger.setLevel(logging.INFO)
