"""Passing a person's decision to a graph that waits in `interrupt`."""

from collections.abc import Callable

from langgraph.types import Command, Interrupt, StateSnapshot

from workshop.errors import WorkshopError


def answer_approval(
    state: StateSnapshot, was_shown: Callable[[Interrupt], bool], decision: object
) -> Command:
    """The command that resumes the request that the person saw, and never a later one."""
    for request in filter(was_shown, state.interrupts):
        return Command(resume={request.id: decision})
    # A second click, or a second tab.
    raise WorkshopError("That is no longer waiting for a decision, so nothing was done.")
