import json
import subprocess
import sys
import time

import psutil

from workshop.runtime.child import is_running

WORKSHOP = [sys.executable, "-c", "from workshop.cli.main import main; main()"]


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
