"""Failures that the course can explain in a sentence."""

__all__ = ["WorkshopError", "describe", "quoted", "root_cause", "shortened"]


class WorkshopError(Exception):
    """A failure whose message names the cause and the next step."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return [f"✗ {self}"]


def root_cause(error: BaseException) -> BaseException:
    """Unwrap the nested groups in which async libraries report one failure."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error


def shortened(text: str, most: int) -> str:
    """An ellipsis shows where it was cut."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def quoted(value: object, most: int) -> str:
    """A value as Python writes it, for a message."""
    return shortened(repr(value), most)


def describe(error: BaseException) -> str:
    """Say what went wrong, without a traceback."""
    error = root_cause(error)
    if isinstance(error, WorkshopError):
        return str(error)
    message = str(error).split("\nFor troubleshooting")[0].strip()
    return f"{type(error).__name__}: {message}" if message else type(error).__name__
