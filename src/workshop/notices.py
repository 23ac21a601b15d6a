"""Things worth telling the user while work goes on, such as a wait for a rate limit."""

import logging
import sys
from collections.abc import Callable
from contextvars import ContextVar

__all__ = ["notice"]

logger = logging.getLogger("workshop")

listener: ContextVar[Callable[[str], None] | None] = ContextVar("notice_listener", default=None)
"""Set by a server for the length of a task. It gets each notice's `for_callers`."""

serving: ContextVar[bool] = ContextVar("serving", default=False)
"""True during a remote caller's task, when an error's details belong only in the log."""


def notice(text: str, level: int = logging.WARNING, for_callers: str = "") -> None:
    """`text` stays on this machine, since it may name a model, a host or a file."""
    logger.log(level, text)
    if for_callers and (forward := listener.get()):
        forward(for_callers)


def tip(text: str, for_callers: str = "") -> None:
    """A teaching aid, printed only after `print_notices`."""
    notice(text, logging.INFO, for_callers)


class _Printer(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because progress bars and kernels replace sys.stderr.
        print(f"Note: {record.getMessage()}", file=sys.stderr, flush=True)


def print_notices() -> None:
    logger.handlers, logger.propagate = [_Printer()], False
    logger.setLevel(logging.INFO)
