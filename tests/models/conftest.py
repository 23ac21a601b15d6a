from types import SimpleNamespace

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool

from workshop import chat_model
from workshop.models import guard


@tool
def multiply(a: int, b: int):
    """Multiply two numbers."""
    return [{"type": "text", "text": str(a * b), "id": "lc_1"}]  # as the MCP adapters give it


@pytest.fixture
def agent():
    return lambda: create_agent(chat_model(), [multiply]).with_config(recursion_limit=10)


@pytest.fixture
def ask(agent):
    return lambda text="What is 6 times 7?": (
        agent().invoke({"messages": [text]})["messages"][-1].text
    )


@pytest.fixture
def waits(monkeypatch):
    """The pauses between attempts, which are noted instead of taken."""
    asked = []
    monkeypatch.setattr(guard, "time", SimpleNamespace(sleep=asked.append))
    return asked
