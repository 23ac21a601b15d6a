"""A second `workshop demo` on the local model, against an older checkout's, as a ratio from one run.

python benchmarks/second_demo.py MODEL.gguf OLDER_CHECKOUT

Each checkout runs in its own environment, since they need different packages.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil


def in_checkout(checkout: Path, *command: str) -> list[str]:
    return ["uv", "run", "--quiet", "--project", str(checkout), "--extra", "local", *command]


def seconds_of_demo(checkout: Path, model: Path, cache: Path) -> float:
    """From a cold start: no server is running, and there are no notes."""
    subprocess.run(in_checkout(checkout, "python", "-c", "pass"), check=True)  # installs, untimed
    demo = in_checkout(checkout, "workshop", "demo", "--json")
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "WORKSHOP_CACHE": str(cache)}
        env |= {"WORKSHOP_MODEL": f"local:{model}", "WORKSHOP_HOME": home, "WORKSHOP_COURSE": home}
        began = time.monotonic()
        done = subprocess.run(demo, env=env, cwd=home, capture_output=True, text=True)
        seconds = time.monotonic() - began
    if done.returncode:
        sys.exit(done.stderr[-3000:])
    [address] = cache.glob("server-*/address.json")
    if psutil.pid_exists(pid := json.loads(address.read_text())["pid"]):
        psutil.wait_procs([psutil.Process(pid)], timeout=30)
    calls = [call["tool"] for call in json.loads(done.stdout)["calls"]]
    print(f"{seconds:6.1f} s  {checkout}  {' '.join(calls)}", flush=True)
    return seconds


def main(model: Path, older: Path) -> None:
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        checkout = Path(__file__).resolve().parents[1]
        first, second = (seconds_of_demo(checkout, model, Path(ours)) for _ in range(2))
        # Last, so that it too finds the model's file in the system's disk cache.
        before = seconds_of_demo(older, model, Path(theirs))
    print(f"first / older {first / before:.2f}\nsecond / older {second / before:.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
