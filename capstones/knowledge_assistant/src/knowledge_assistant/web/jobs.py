"""Running a conversation's work in a thread of its own.

Streamlit stops its script at every click and reload, which must not stop a search or a send.
"""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from knowledge_assistant.agent.turns import Turn


@dataclass(eq=False)
class Job:
    key: str
    """What it was asked to do. The same key again, while it runs, is a double click."""
    question: str = ""
    turn: Turn = field(default_factory=lambda: Turn([]))
    text: str = ""
    result: Future[Turn] = field(default_factory=Future)

    def watch(self, turn: Turn, text: str) -> None:
        self.turn, self.text = turn, text


_jobs: dict[str, list[Job]] = {}
_lock = threading.Lock()
_pool = ThreadPoolExecutor(32)


def submit(thread: str, key: str, run: Callable[..., Turn], question: str = "") -> None:
    """The work starts when the conversation's earlier jobs have ended."""
    with _lock:
        earlier, job = list(_jobs.get(thread, [])), Job(key, question)
        if any(one.key == key and not one.result.done() for one in earlier):
            return

        def work() -> Turn:
            wait([one.result for one in earlier])
            return run(watch=job.watch)

        job.result = _pool.submit(work)
        _jobs[thread] = [*earlier, job]


def collect(thread: str) -> tuple[list[Job], list[Job]]:
    """The jobs that have ended since the last call, and those that have not."""
    with _lock:
        jobs = _jobs.pop(thread, [])
        if running := [job for job in jobs if not job.result.done()]:
            _jobs[thread] = running
        return [job for job in jobs if job not in running], running
