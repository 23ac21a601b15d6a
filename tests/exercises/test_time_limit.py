import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.processes import eventually

from workshop.exercises.time_limit import TooSlow, run_limited


def spins():
    while True:
        pass


def swallows_errors():
    while True:
        try:
            sum(range(10))
        except Exception:
            continue


def spins_in_a_worker():
    with ThreadPoolExecutor() as pool:
        pool.submit(spins).result()


async def waits_for_ever():
    await asyncio.Event().wait()


async def spins_without_awaiting():
    spins()


@pytest.mark.parametrize(
    "work", [spins, swallows_errors, spins_in_a_worker, waits_for_ever, spins_without_awaiting]
)
def test_endless_work_is_stopped_and_leaves_no_thread(work):
    before = set(threading.enumerate())
    with pytest.raises(TooSlow):
        run_limited(work, 0.2, {__file__})
    assert eventually(lambda: set(threading.enumerate()) <= before)
