"""Settings that keep code under test away from the learner's model and data."""

from pathlib import Path

from workshop.settings import PRACTICE


def isolated_settings(home: Path | str) -> dict[str, str]:
    """Variables that override `.env`: the practice model, and a home that can be thrown away."""
    return {"WORKSHOP_MODEL": PRACTICE, "WORKSHOP_HOME": str(home), "LANGSMITH_TRACING": "false"}
