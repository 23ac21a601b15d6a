"""The page's job queue. Streamlit runs page.py again at every click, so it cannot be kept there."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from knowledge_assistant.agent.memory import database_file, open_memory
from knowledge_assistant.agent.turns import Turn
from knowledge_assistant.paths import data_folder
from workshop.app import Job, JobQueue


def queue() -> JobQueue:
    return _queue_in(data_folder())


@cache
def _queue_in(folder: Path) -> JobQueue:
    with open_memory():  # upgrades the conversations before their titles are read
        return JobQueue(folder / "jobs.sqlite", "KNOWLEDGE_PASSWORD", database_file())


def submit(thread: str, run: Callable[..., Turn], question: str = "", key: str = "") -> None:
    """`run` is a method of `Conversation`, which saves its own result."""

    def work(job: Job) -> None:
        run(watch=lambda turn, text: setattr(job, "progress", (turn, text)))

    queue().submit(thread, question, work, key)
