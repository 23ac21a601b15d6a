"""Recording results, and sending them to the class board from a thread that no check waits for.

Each report holds every result. So there is no queue: one that gets through makes up for all that
were lost.
"""

import atexit
import ipaddress
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx

from workshop.errors import WorkshopError, shortened
from workshop.exercises.results import read_progress, save_problem, save_verdicts
from workshop.exercises.verdict import Verdict
from workshop.notices import notice
from workshop.settings import home

FORMAT = 1
TIMEOUT_SECONDS = 5
MAX_RETRY_SECONDS = 15
EXIT_SECONDS = 1
"""How long a finished command waits for its last report to be sent."""


class BoardUnreachable(WorkshopError):
    """A failure that is worth retrying, unlike a refusal."""


def record(verdicts: list[Verdict], saved_at: float | None = None) -> None:
    """Keep the verdicts, and report them if the learner has joined a class. It never raises."""
    try:
        save_verdicts(home(), verdicts, saved_at)
    except (WorkshopError, OSError) as error:
        notice(f"Your progress was not recorded. {error}")
    report_soon()


def report_soon() -> None:
    with suppress(WorkshopError, OSError):
        if read_progress(home()).joined:
            _reporter(home()).wake()


def ask_board(method: str, url: str, token: str, body: dict[str, Any]) -> dict[str, Any]:
    try:
        response = httpx.request(
            method,
            url,
            json={"format": FORMAT, **body},
            headers={"Authorization": f"Bearer {token}"},
            timeout=TIMEOUT_SECONDS,
            trust_env=not _is_local(url),
        )
        answer = dict(response.json())
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, TypeError):
        # A hotel's sign-in page, which is not JSON, comes here too.
        raise BoardUnreachable(f"No class board answers at {urlsplit(url).netloc}.") from None
    if response.is_success:
        return answer
    may_pass = response.status_code == 429 or response.is_server_error
    said = shortened(str(answer.get("error", {}).get("message", response.status_code)), 200)
    raise (BoardUnreachable if may_pass else WorkshopError)(f"The class board says: {said}")


def _is_local(url: str) -> bool:
    """A company's proxy cannot reach a laptop on the local network."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return "." not in host or host.endswith(".local")


def send_report(folder: Path) -> None:
    progress = read_progress(folder)
    if not (membership := progress.joined):
        return
    results = {
        # An age, not a time, because the laptops in a room do not agree on the time.
        name: {"status": "failed", "kind": r.kind, "seconds": max(0, int(time.time() - r.since))}
        if r.status == "failed"
        else {"status": r.status}
        for name, r in progress.results.items()
    }
    report = {"revision": progress.revision, "results": results}
    try:
        ask_board("PUT", membership.url, membership.token, report)
    except WorkshopError as error:
        save_problem(folder, str(error))
        raise
    if progress.problem:
        save_problem(folder, "")


class _Reporter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._changed = threading.Condition()
        self._wanted = self._tried = 0
        threading.Thread(target=self._run, name="class board", daemon=True).start()
        atexit.register(self._finish)

    def wake(self) -> None:
        with self._changed:
            self._wanted += 1
            self._changed.notify_all()

    def _run(self) -> None:
        retry_in: float | None = None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._wanted > self._tried, retry_in)
                wanted = self._wanted
            try:
                send_report(self._folder)
                retry_in = None
            except BoardUnreachable:
                retry_in = min(2 * (retry_in or 0.5), MAX_RETRY_SECONDS)
            except (WorkshopError, OSError):
                retry_in = None
            with self._changed:
                self._tried = wanted
                self._changed.notify_all()

    def _finish(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._tried == self._wanted, EXIT_SECONDS)


_reporter = cache(_Reporter)
