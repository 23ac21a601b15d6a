"""A queue that runs each conversation's requests in the background, in order, and saves them."""

import asyncio
import json
import logging
import sqlite3
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

from workshop.app.history import distinct_titles, first_messages
from workshop.app.sqlite import open_database
from workshop.errors import WorkshopError, describe
from workshop.settings import read_settings

logger = logging.getLogger(__name__)

FORMAT = 2
_SCHEMA = """CREATE TABLE IF NOT EXISTS jobs (
    id INTEGER PRIMARY KEY,
    thread TEXT NOT NULL,
    text TEXT NOT NULL,
    result TEXT,  -- JSON, if the work ended well
    error TEXT
);
CREATE INDEX IF NOT EXISTS jobs_by_thread ON jobs (thread);
CREATE TABLE IF NOT EXISTS private_threads (thread TEXT PRIMARY KEY);"""
_MARK_PRIVATE = "INSERT OR IGNORE INTO private_threads VALUES (?)"


@dataclass(eq=False)
class Job:
    text: str
    """What the user typed, or "" for a click."""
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

    def __init__(
        self, path: Path, password_setting: str = "", checkpoints: Path | None = None
    ) -> None:
        """`checkpoints` is the app's file of LangGraph checkpoints, if it has one."""
        self.path, self._password_setting, self._checkpoints = path, password_setting, checkpoints
        self._first_messages: dict[str, str] = {}
        self._running: dict[int, tuple[str, Job]] = {}
        self._lock = threading.Lock()
        with open_database(path, FORMAT, _SCHEMA, self._mark_earlier_threads):
            pass  # upgrade now, while the password is still the one that the app was started with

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
            if self._has_password():
                self._sql(_MARK_PRIVATE, thread)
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

    def titles(self, include_private: bool = False) -> dict[str, str]:
        """Every thread with its first request, latest first.

        A thread that was used behind a password is private: it is listed only while one is set.
        """
        texts = self._first_requests()
        if not (include_private or self._has_password()):
            private = {thread for (thread,) in self._sql("SELECT thread FROM private_threads")}
            texts = {thread: text for thread, text in texts.items() if thread not in private}
        return distinct_titles(texts)

    def _first_requests(self) -> dict[str, str]:
        if self._checkpoints:  # which also have the threads that began outside the page
            self._first_messages = (
                first_messages(self._checkpoints, self._first_messages) | self._first_messages
            )
        rows = self._sql(
            "SELECT thread, text FROM jobs JOIN (SELECT min(id) AS id, max(id) AS latest FROM jobs "
            "WHERE text != '' GROUP BY thread) USING (id) ORDER BY latest DESC"
        )
        return dict(rows) | self._first_messages

    def _has_password(self) -> bool:
        return bool(self._password_setting and read_settings().get(self._password_setting))

    def _mark_earlier_threads(self, database: sqlite3.Connection) -> None:
        """Format 1 did not record who was signed in, so the password that is set now decides."""
        if self._has_password():
            saved = first_messages(self._checkpoints) if self._checkpoints else {}
            database.executemany(_MARK_PRIVATE, [(thread,) for thread in saved])
            database.execute("INSERT OR IGNORE INTO private_threads SELECT thread FROM jobs")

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
