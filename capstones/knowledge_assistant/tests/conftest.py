import json
import subprocess
import sys

import pytest

from knowledge_assistant.paths import data_folder

COMMAND = [sys.executable, "-c", "from knowledge_assistant.cli import main; main()"]


@pytest.fixture
def keywords_only(monkeypatch):
    """Quicker, for tests that are not about meaning."""
    monkeypatch.setenv("KNOWLEDGE_EMBEDDINGS", "off")


@pytest.fixture
def command():
    return COMMAND


@pytest.fixture
def cli():
    return lambda *args: subprocess.run(
        [*COMMAND, *map(str, args)], capture_output=True, encoding="utf-8", timeout=300
    )


@pytest.fixture
def outbox():
    return lambda: [json.loads(p.read_bytes()) for p in sorted(data_folder().glob("outbox/*"))]
