"""The evaluation runner, for `workshop eval` and the capstones' benchmarks.

A run on a real model may take hours, so it can be interrupted and resumed.
"""

import json
import os
import re
import time
from collections.abc import Callable, Mapping
from typing import Any

from workshop.app.output import say
from workshop.app.sqlite import open_database
from workshop.settings import home, read_settings

FORMAT = 1
_SCHEMA = "CREATE TABLE IF NOT EXISTS results (name TEXT PRIMARY KEY, result TEXT NOT NULL);"

Result = dict[str, Any]


def run_cases(
    title: str,
    cases: Mapping[str, Callable[[], Result]],
    resume: bool = True,
    report: Callable[[str], object] = say,
) -> dict[str, Result]:
    """Each case's result, saved as the case ends. With `resume`, saved cases are not run again.

    Unless `WORKSHOP_RECORD` names a file, the model's replies are recorded beside the results.
    """
    settings = read_settings()
    folder = home("measurements", title, re.sub(r"[^\w.-]+", "_", settings.model))
    if not settings.get("WORKSHOP_RECORD"):  # in the environment, so that specialists record too
        os.environ["WORKSHOP_RECORD"] = str(folder / "replies.jsonl")
    afresh = " To start afresh, delete it." if resume else ""
    report(f"Measuring {settings.model}. The results go into the folder {folder}.{afresh}")
    results = {}
    with open_database(folder / "results.sqlite", FORMAT, _SCHEMA) as database:
        saved = dict(database.execute("SELECT name, result FROM results")) if resume else {}
        for number, (name, run) in enumerate(cases.items(), 1):
            if name not in saved:
                began = time.monotonic()
                result = run()
                saved[name] = json.dumps({"seconds": round(time.monotonic() - began), **result})
                with database:
                    if len(saved) == 1:  # An earlier run is kept until this one has a result.
                        database.execute("DELETE FROM results")
                    database.execute("INSERT INTO results VALUES (?, ?)", (name, saved[name]))
            results[name] = json.loads(saved[name])
            report(f"{number} of {len(cases)}: {name}\n    {results[name]}")
    return results
