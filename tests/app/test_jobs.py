import asyncio
import threading

import pytest

from workshop import WorkshopError
from workshop.app import JobQueue


@pytest.fixture
def jobs(tmp_path):
    return JobQueue(tmp_path / "jobs.sqlite")


def test_a_threads_jobs_run_in_order_and_a_double_click_runs_once(jobs):
    release, ran = threading.Event(), []
    first = jobs.submit("a", "one", lambda job: release.wait(60) and ran.append(1))
    second = jobs.submit("a", "two", lambda job: ran.append(2))
    assert jobs.submit("a", "one", lambda job: ran.append("again")) is first
    jobs.submit("b", "one", lambda job: ran.append("elsewhere")).ended.result(60)
    assert jobs.unanswered("a") == [first, second]
    release.set()
    second.ended.result(60)
    assert (ran, jobs.unanswered("a")) == (["elsewhere", 1, 2], [])
    assert jobs.submit("a", "one", lambda job: None) is not first  # now it is a new request


def test_a_restart_keeps_results_and_errors_and_repeats_nothing(jobs):
    def fail(job):
        raise WorkshopError("No model.")

    release = threading.Event()
    jobs.submit("a", "one", lambda job: {"n": 1})
    jobs.submit("a", "two", fail).ended.result(60)
    cut_off = jobs.submit("a", "three", lambda job: release.wait(60))

    restarted = JobQueue(jobs.path)
    assert [(job.result, job.error, job.running) for job in restarted.history("a")] == [
        ({"n": 1}, "", False),
        (None, "No model.", False),
        (None, "The app stopped before it finished “three”. Ask again.", False),
    ]
    assert [job.text for job in restarted.unanswered("a")] == ["two", "three"]
    release.set()
    cut_off.ended.result(60)


async def test_a_page_that_stops_waiting_does_not_stop_the_work(jobs):
    release = asyncio.Event()
    job = jobs.submit_async("a", "one", release.wait)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(job.wait(), 0.01)
    release.set()
    await job.wait()
    assert jobs.history("a")[0].result is True


def test_threads_are_listed_by_their_first_request_and_latest_use(jobs):
    for thread, text in [("a", ""), ("a", "first"), ("b", "other"), ("a", "second")]:
        jobs.submit(thread, text, lambda job: None).ended.result(60)
    assert list(jobs.titles().items()) == [("a", "first"), ("b", "other")]


def test_every_thread_is_listed_under_a_title_of_its_own(jobs):
    for number, text in enumerate(["(2) Hello", *["Hello"] * 34]):
        jobs.submit(str(number), text, lambda job: None).ended.result(60)
    titles = jobs.titles()
    assert len(set(titles.values())) == 35 and (titles["1"], titles["2"]) == ("Hello", "(3) Hello")


def test_a_thread_used_behind_a_password_is_not_listed_without_one(tmp_path, monkeypatch):
    jobs = JobQueue(tmp_path / "jobs.sqlite", "APP_PASSWORD")
    jobs.submit("open", "one", lambda job: None).ended.result(60)
    monkeypatch.setenv("APP_PASSWORD", "made-up")
    jobs.submit("private", "two", lambda job: None).ended.result(60)
    assert list(jobs.titles()) == ["private", "open"]
    monkeypatch.delenv("APP_PASSWORD")
    assert list(jobs.titles()) == ["open"] and len(jobs.titles(include_private=True)) == 2
