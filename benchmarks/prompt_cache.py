"""The default task on the local model, with its prompt cache and without, as a ratio from one run.

    python benchmarks/prompt_cache.py

Each run starts a server of its own, so both include loading the model and begin with nothing cached.
"""

import json
import os
import subprocess
import sys
import tempfile
import time

from workshop.models.local.files import model_file
from workshop.settings import read_settings

TARGET = 0.7


def measure(cache: str) -> tuple[float, int]:
    """The seconds that `workshop demo` takes, and how many tool calls it makes."""
    model = f"local:{model_file(read_settings())}"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        env = {**os.environ, "WORKSHOP_MODEL": model, "WORKSHOP_PROMPT_CACHE": cache}
        env |= {"WORKSHOP_HOME": home, "WORKSHOP_CACHE": home}
        command = [sys.executable, "-c", "from workshop.cli.main import main; main()"]
        began = time.perf_counter()
        done = subprocess.run([*command, "demo", "--json"], env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr[-3000:])
    return time.perf_counter() - began, len(json.loads(done.stdout)["calls"])


def main() -> None:
    os.environ.setdefault("WORKSHOP_MODEL", "local")
    seconds = {}
    for cache in ["on", "off"]:
        seconds[cache], calls = measure(cache)
        print(f"cache {cache:3} {seconds[cache]:5.0f} s, {calls} tool calls", flush=True)
    ratio = seconds["on"] / seconds["off"]
    print(f"on / off {ratio:.2f}   at most {TARGET}: {'met' if ratio <= TARGET else 'MISSED'}")


if __name__ == "__main__":
    main()
