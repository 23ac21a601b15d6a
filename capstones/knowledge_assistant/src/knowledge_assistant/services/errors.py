"""The one failure of a service that a sender must tell apart from the rest."""

from workshop import WorkshopError


class NoAnswer(WorkshopError):
    """The request may have arrived, but no clear reply came back."""
