"""The default task three ways, as ratios from one run: python benchmarks/run.py (Linux only)"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROUNDS = 3
TASKS = {"tutorial": 4, "bare": 60, "ours": 60}


def measure(style: str, tasks: int) -> tuple[float, list[dict]]:
    """The seconds from launch to the first answer, and a report on each task."""
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "WORKSHOP_MODEL": "practice", "WORKSHOP_HOME": home}
        env |= {"WORKSHOP_COURSE": home, "OTEL_INSTRUMENTATION_A2A_SDK_ENABLED": "false"}
        command = [sys.executable, Path(__file__).with_name("one_way.py"), style, str(tasks)]
        launched = time.time()
        done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-3000:])
    reports = [json.loads(line) for line in done.stdout.splitlines()]
    return reports[0]["at"] - launched, reports


def main() -> None:
    colds: dict[str, list[float]] = {style: [] for style in TASKS}
    warms: dict[str, list[float]] = {style: [] for style in TASKS}
    for _ in range(ROUNDS):  # in turns, so that a busy moment does not fall on one style alone
        for style, tasks in TASKS.items():
            first, reports = measure(style, tasks)
            colds[style].append(first)
            warms[style] += [report["seconds"] for report in reports[max(1, tasks // 6) :]]
    cold, warm = ({style: median(times[style]) for style in TASKS} for times in (colds, warms))
    for style in TASKS:
        print(f"{style:9} warm {warm[style] * 1000:6.0f} ms   cold {cold[style]:4.1f} s")
    reports = measure("ours", 1000)[1]
    early, late = reports[99]["megabytes"], reports[999]["megabytes"]
    figures = {
        "warm, tutorial / ours": warm["tutorial"] / warm["ours"],
        "warm, ours / bare": warm["ours"] / warm["bare"],
        "cold, ours / bare": cold["ours"] / cold["bare"],
        "megabytes at task 100": early,
        "memory, task 1,000 / task 100": late / early,
    }
    for name, value in figures.items():
        print(f"{name:30} {value:7.2f}")


if __name__ == "__main__":
    main()
