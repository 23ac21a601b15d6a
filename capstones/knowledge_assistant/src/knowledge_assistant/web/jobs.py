"""The page's job queue. Streamlit runs page.py again at every click, so it cannot be kept there."""

from collections.abc import Callable
from functools import cache

from knowledge_assistant.agent.turns import Turn
from knowledge_assistant.paths import data_folder
from workshop.app import Job, JobQueue


@cache
def queue() -> JobQueue:
    return JobQueue(data_folder() / "jobs.sqlite")


def submit(thread: str, run: Callable[..., Turn], question: str = "", key: str = "") -> None:
    """`run` is a method of `Conversation`, which saves its own result."""

    def work(job: Job) -> None:
        run(watch=lambda turn, text: setattr(job, "progress", (turn, text)))

    queue().submit(thread, question, work, key)
