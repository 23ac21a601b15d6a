"""Module 02's guard against repeated tool calls, as LangChain middleware.

The code is the support desk's, because a learner's copy of the desk cannot import from here.
"""

from support_desk import repeated_calls
from workshop.errors import WorkshopError


class RepeatedCallGuard(repeated_calls.RepeatedCallGuard):
    """Refuses a call that the model has already made, and ends the run if the model insists."""

    error = WorkshopError


refuse_if_repeated = RepeatedCallGuard.refusal
