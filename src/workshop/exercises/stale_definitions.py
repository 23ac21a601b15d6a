"""Noticing that a cell failed to define its function, so that the kernel still has an older one."""

from functools import cache
from typing import Any

from workshop.errors import describe
from workshop.exercises.catalogue import defined_names

FAILED_DEFINITIONS: dict[str, tuple[str, str]] = {}
"""For each such name, the error's type and its description."""


@cache
def watch_definitions(shell: Any) -> None:
    before: dict[str, Any] = {}

    def pre_run_cell(cell: Any) -> None:
        before.clear()
        before.update({name: shell.user_ns.get(name) for name in defined_names(cell.raw_cell)})

    def post_run_cell(result: Any) -> None:
        error = result and (result.error_before_exec or result.error_in_exec)
        for name, earlier in before.items():
            if error and shell.user_ns.get(name) is earlier:
                FAILED_DEFINITIONS[name] = type(error).__name__, describe(error)
            else:
                FAILED_DEFINITIONS.pop(name, None)

    shell.events.register("pre_run_cell", pre_run_cell)
    shell.events.register("post_run_cell", post_run_cell)
