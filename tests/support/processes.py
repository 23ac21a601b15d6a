import json
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import psutil

from workshop.processes.child import is_running, kill_tree
from workshop.processes.ports import available_port

WORKSHOP = [sys.executable, "-c", "from workshop.cli.entry import main; main()"]


def workshop(*args, **options):
    return subprocess.run(
        [*WORKSHOP, *map(str, args)], capture_output=True, encoding="utf-8", timeout=400, **options
    )


def one_json_line(result):
    assert result.stdout.count("\n") == 1, result.stdout + result.stderr
    return json.loads(result.stdout)


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return value


def descendants(pid):
    return [child for child in psutil.Process(pid).children(recursive=True) if is_running(child)]


def all_end(processes):
    return eventually(lambda: not any(map(is_running, processes)))


free_port = available_port


def is_up(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


@contextmanager
def running(command, **options):
    """A process that is gone, with all its children, after the block."""
    with subprocess.Popen([str(part) for part in command], **options) as process:
        try:
            yield process
        finally:
            kill_tree(process.pid)


@contextmanager
def serving():
    """`workshop serve`, giving the process and its addresses."""
    with running([*WORKSHOP, "serve", "--json"], stdout=subprocess.PIPE) as process:
        yield process, json.loads(process.stdout.readline())
