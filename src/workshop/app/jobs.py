"""Running a conversation's requests apart from its page: in order, once each, and on record."""

import asyncio
import json
import logging
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

from workshop.app.history import MAX_TITLES, TITLE_LENGTH, conversation_titles
from workshop.app.sqlite import open_database
from workshop.errors import WorkshopError, describe, shortened

logger = logging.getLogger(__name__)

FORMAT = 1
_SCHEMA = """CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY,
    thread TEXT NOT NULL,
    text TEXT NOT NULL,
    result TEXT,  -- JSON, if the work ended well
    error TEXT
);
CREATE INDEX IF NOT EXISTS jobs_by_thread ON jobs (thread);"""


@dataclass(eq=False)
class Job:
    text: str
    """What the user typed, or nothing for a click."""
    result: Any = None
    error: str = ""
    progress: Any = None
    """Whatever the work wants its page to show meanwhile. It is not saved."""
    key: str = ""
    ended: Future[None] = field(default_factory=Future)

    @property
    def running(self) -> bool:
        """True also while it waits its turn."""
        return not self.ended.done()

    async def wait(self) -> None:
        """Cancelling the caller, as closing a page does, leaves the work running."""
        await asyncio.shield(asyncio.wrap_future(self.ended))


class JobQueue:
    """A page only submits work and draws it, so a reload or a closed tab interrupts nothing.

    A request is saved before it starts. One that a restart cut off is reported, and never run
    again, since it may already have had its effect.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._running: dict[int, tuple[str, Job]] = {}
        self._lock = threading.Lock()

    def submit(self, thread: str, text: str, work: Callable[[Job], Any], key: str = "") -> Job:
        """Run `work` after the thread's earlier jobs, and save what it returns as JSON.

        The same key, or else the same text, as a job that is still running is a double click,
        and gives that job.
        """
        job = Job(text, key=key or text)
        with self._lock:
            earlier = [one for name, one in self._running.values() if name == thread]
            if twin := next((one for one in earlier if one.key == job.key), None):
                return twin
            [(row,)] = self._sql(
                "INSERT INTO jobs (thread, text) VALUES (?, ?) RETURNING id", thread, text
            )
            self._running[row] = thread, job
        threading.Thread(target=self._run, args=(row, job, work, earlier), daemon=True).start()
        return job

    def submit_async(
        self, thread: str, text: str, work: Callable[[], Coroutine[Any, Any, Any]], key: str = ""
    ) -> Job:
        """The same for an async function, which runs on the caller's event loop."""
        loop = asyncio.get_running_loop()
        return self.submit(
            thread, text, lambda _: asyncio.run_coroutine_threadsafe(work(), loop).result(), key
        )

    def history(self, thread: str) -> list[Job]:
        """Every job of the thread, oldest first."""
        query = "SELECT id, text, result, error FROM jobs WHERE thread = ? ORDER BY id"
        with self._lock:
            return [
                self._running[row][1] if row in self._running else _saved(*columns)
                for row, *columns in self._sql(query, thread)
            ]

    def unanswered(self, thread: str) -> list[Job]:
        """The jobs since the last one that ended well: those that failed, then those that run."""
        latest = takewhile(lambda job: job.running or job.error, reversed(self.history(thread)))
        return list(latest)[::-1]

    def titles(self, checkpoints: Path | None = None) -> dict[str, str]:
        """The latest threads, each with its first request, and any others in a checkpoint file."""
        rows = self._sql(
            "SELECT thread, text FROM jobs JOIN (SELECT min(id) AS id, max(id) AS latest FROM jobs "
            "WHERE text != '' GROUP BY thread) USING (id) ORDER BY latest DESC LIMIT ?",
            MAX_TITLES,
        )
        titles = {thread: shortened(text, TITLE_LENGTH) for thread, text in rows}
        return titles | (conversation_titles(checkpoints) if checkpoints else {})

    def _run(self, row: int, job: Job, work: Callable[[Job], Any], earlier: list[Job]) -> None:
        wait([one.ended for one in earlier])
        result = None
        try:
            job.result = work(job)
            result = json.dumps(job.result)
        except Exception as error:  # whatever it is, the page must be told
            if not isinstance(error, WorkshopError):
                logger.exception("A request failed")
            job.error = describe(error)
        with self._lock:
            try:
                update = "UPDATE jobs SET result = ?, error = ? WHERE id = ?"
                self._sql(update, result, job.error, row)
            finally:
                del self._running[row]
                job.ended.set_result(None)

    def _sql(self, statement: str, *values: object) -> list[Any]:
        with open_database(self.path, FORMAT, _SCHEMA) as database, database:
            return database.execute(statement, values).fetchall()


def _saved(text: str, result: str | None, error: str | None) -> Job:
    if result is None and not error:
        error = f"The app stopped before it finished “{text}”. Ask again." if text else ""
        error = error or "The app stopped before it finished your last step."
    job = Job(text, json.loads(result or "null"), error or "")
    job.ended.set_result(None)
    return job
