"""What differs between one deployment and another."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Settings:
    data: Path = Path("data")
    """The folder for SQLite's files."""
    database: str = ""
    """A PostgreSQL URL, used in place of SQLite. Replicas share all that they know through it."""
    host: str = "127.0.0.1"
    port: int = 0
    """0 is any free port."""
    demo: bool = True
    """Whether the page may sign anyone in as staff or as any customer, and reset the data."""
    urls: dict[str, str] = field(default_factory=dict)
    """Services to call in another process, such as {"refunds-agent": "http://refunds:8000"}."""
    lease_seconds: float = 10
    """How long after a replica falls silent another takes over its work."""
