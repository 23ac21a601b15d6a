"""One case of the evaluation: what a customer says, and what should follow."""

from collections.abc import Sequence
from dataclasses import dataclass

from support_desk.client import Staff, approve


@dataclass(frozen=True)
class Scenario:
    name: str
    customer: str
    says: list[str]
    changes: dict[str, int]
    """All that should differ in the database afterwards."""
    staff: Staff = approve
    """By default they approve everything, so that any wrong request shows in the data."""
    down: str = ""
    """A service that does not answer."""
    mentions: Sequence[str] = ()
    """Regular expressions for the facts that the last reply must have. Case is ignored."""
