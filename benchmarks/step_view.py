"""A saved run of 1,000 steps beside one of 100: python benchmarks/step_view.py (needs Chromium)

The runs are invented: one agent that is sent its whole history at each turn.
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.browser import offline_page
from support.long_run import long_run

# The median time to draw and lay out a step, over the last fifty, whose histories are the longest.
STEP_BACK = """() => {
  const times = Array.from({ length: 50 }, () => {
    const began = performance.now();
    document.querySelector("header button").click();
    document.body.offsetHeight;
    return performance.now() - began;
  });
  return times.sort((a, b) => a - b)[25];
}"""


def main() -> None:
    figures = {}
    with tempfile.TemporaryDirectory() as folder, offline_page() as page:
        for steps in (100, 1000):
            run, saved = long_run(steps // 2), Path(folder, f"{steps}.json")
            run.save(saved)
            run.save(saved.with_suffix(".html"))
            began = time.perf_counter()
            page.goto(f"{saved.with_suffix('.html').as_uri()}#step={steps}")
            figures[steps] = {
                "ms to open": (time.perf_counter() - began) * 1000,
                "ms for a step": page.evaluate(STEP_BACK),
                "kB": saved.stat().st_size / 1000,
            }
    print(f"{'steps':15}{100:8}{1000:8}   ratio")
    for name, short in figures[100].items():
        long = figures[1000][name]
        print(f"{name:15}{short:8.1f}{long:8.1f}{long / short:8.1f}")


if __name__ == "__main__":
    main()
