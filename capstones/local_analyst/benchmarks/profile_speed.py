"""The profile of a million rows against `pd.read_csv(file).describe()`, as ratios in one run.

uv run --package local-analyst python capstones/local_analyst/benchmarks/profile_speed.py
"""

import csv
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from local_analyst.tables.options import Options
from local_analyst.tables.profile import profile
from local_analyst.tables.reading import read_table

ROWS, ROUNDS = 1_000_000, 7


def tables() -> dict[str, tuple[pd.DataFrame, dict]]:
    random = np.random.default_rng(0)
    days = pd.date_range("2024-01-01", periods=700).strftime("%Y-%m-%d")
    sales = pd.DataFrame(
        {
            "order": np.arange(ROWS),
            "date": random.choice(days, ROWS),
            "shop": random.choice(["Harbour", "Market", "Station"], ROWS),
            "product": random.choice(["Coffee", "Ice cream", "Soup", "Cake"], ROWS),
            "units": random.integers(1, 50, ROWS),
            "price": random.normal(20, 4, ROWS).round(2),
            "temperature": random.normal(11, 7, ROWS).round(1),
        }
    )
    sales.loc[::50, "temperature"] = np.nan
    numbers = pd.DataFrame(random.normal(size=(ROWS, 8)).round(4), columns=list("abcdefgh"))
    return {
        "sales: 4 numbers, 2 labels, a date": (sales, {}),
        "the same, with ; and decimal commas": (sales, {"sep": ";", "decimal": ","}),
        "the same, with a unique text in each row": (
            sales.assign(order="A" + sales["order"].astype(str)),
            {},
        ),
        "the same, with text in quotes": (sales, {"quoting": csv.QUOTE_NONNUMERIC}),
        "8 numbers": (numbers, {}),
    }


def ours(file: Path) -> None:
    assert profile(read_table(file, Options()))["rows"] == ROWS


def plain(file: Path, dialect: dict) -> None:
    pd.read_csv(file, **dialect).describe()


def as_commands(file: Path, dialect: dict) -> list:
    """Both again, each in a new process, so that starting Python and the imports count too."""
    analyst = ["from local_analyst.cli import main; main()", "profile", file, "--json"]
    pandas = [f"import pandas; pandas.read_csv({str(file)!r}, **{dialect}).describe()"]
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    return [partial(run, [sys.executable, "-c", *command]) for command in (analyst, pandas)]


def best(works: list) -> np.ndarray:
    return np.min([[timed(work) for work in works] for _ in range(ROUNDS)], axis=0)


def timed(work) -> tuple[float, float]:
    clock, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - clock, time.process_time() - processor


def main() -> None:
    print(f"Best of {ROUNDS}, interleaved. Ours / pandas.")
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch) / "table.csv"
        for name, (frame, dialect) in tables().items():
            frame.to_csv(file, index=False, **dialect)
            dialect.pop("quoting", None)  # a reader needs no telling
            mine, theirs = best([partial(ours, file), partial(plain, file, dialect)])
            clock, processor = mine / theirs
            command = np.divide(*best(as_commands(file, dialect))[:, 0])
            print(
                f"{name:42} clock {clock:.2f}   processor {processor:.2f}   "
                f"whole command {command:.2f}   (pandas {theirs[0]:.2f} s)"
            )


if __name__ == "__main__":
    main()
