"""What differs between one deployment and another."""

from dataclasses import dataclass, field
from pathlib import Path


class SetupError(Exception):
    """The desk cannot start. The message says why."""


@dataclass
class Settings:
    data: Path = Path("data")
    """The folder for SQLite's files."""
    database: str = ""
    """A PostgreSQL URL, used in place of SQLite. Replicas share all that they know through it."""
    host: str = "127.0.0.1"
    port: int = 0
    """0 is any free port."""
    public_url: str = ""
    """The address at which others reach the desk, for Agent Cards and links."""
    demo: bool = False
    """Whether to serve the page that lets anyone be staff or any customer, and reset the data."""
    demo_notice: str = ""
    """Shown at the top of that page."""
    history_tokens: int = 1000
    """How much of the conversation the model is shown."""
    urls: dict[str, str] = field(default_factory=dict)
    """Services to call in another process, such as {"refunds-agent": "http://refunds:8000"}."""
    lease_seconds: float = 10
    """How long after a replica falls silent another takes over its work."""
