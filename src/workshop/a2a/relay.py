"""Passing a remote agent's question to the user of a graph, as an interrupt."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict
from typing import Any

from langchain_core.runnables import ensure_config
from langgraph.constants import CONFIG_KEY_CHECKPOINTER
from langgraph.func import task
from langgraph.types import interrupt

from support_desk.interop.parts import File
from workshop.a2a.answer import Answer
from workshop.a2a.questions import as_text
from workshop.models.calls import ToolUse


def can_pause() -> bool:
    """Whether this code is running in a graph that has a checkpointer."""
    return ensure_config()["configurable"].get(CONFIG_KEY_CHECKPOINTER) is not None


async def ask_and_relay(ask: Callable[..., Awaitable[Answer]], text: str) -> Answer:
    """Send a task, and put each of its questions to the graph's user, until it ends."""

    # On resume a tool runs again from its top. A LangGraph task's result is saved, so nothing is
    # sent twice, and the reply goes to the very remote task that asked.
    @task
    async def send_to_agent(text: str, task_id: str | None) -> dict[str, Any]:
        return asdict(await ask(text, task_id=task_id))

    # A task of its own, so that the questions of parallel calls each get their own interrupt id.
    @task
    async def delegate_to_agent() -> dict[str, Any]:
        answer = await send_to_agent(text, None)
        calls = answer["calls"]
        while answer["state"] == "input_required":
            answer = await send_to_agent(as_text(interrupt(answer["text"])), answer["task_id"])
            calls = calls + answer["calls"]
        return {**answer, "calls": calls}

    saved = await delegate_to_agent()
    calls = [ToolUse(**use) for use in saved["calls"]]
    files = [File(**file) for file in saved.get("files", [])]
    return Answer(**{**saved, "calls": calls, "files": files})
