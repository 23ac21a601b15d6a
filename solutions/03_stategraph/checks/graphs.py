"""Building a learner's graph, with a plain message for the commonest mistake."""

from collections.abc import Callable
from typing import Any

from workshop.exercises import Wrong


def build_with(attempt: Callable[..., Any], *args: Any) -> Any:
    try:
        return attempt(*args)
    except ValueError as error:
        if "entrypoint" in str(error):
            raise Wrong(
                "Nothing runs first. Add an edge from START.", kind="No edge from START"
            ) from None
        raise
