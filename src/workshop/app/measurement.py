"""Measuring an app on the configured model, which may take hours and be interrupted."""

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


def run_cases(title: str, cases: Mapping[str, Callable[[], Result]]) -> dict[str, Result]:
    """Each case's result. It is saved as the case ends, and a second run does only the rest.

    The model's replies are recorded beside the results, also those of processes that start later.
    """
    model = read_settings().model
    folder = home("measurements", title, re.sub(r"[^\w.-]+", "_", model))
    os.environ["WORKSHOP_RECORD"] = str(folder / "replies.jsonl")
    say(f"Measuring {model}. To start afresh, delete {folder}")
    results = {}
    with open_database(folder / "results.sqlite", FORMAT, _SCHEMA) as database:
        saved = dict(database.execute("SELECT name, result FROM results"))
        for number, (name, run) in enumerate(cases.items(), 1):
            if name not in saved:
                began = time.monotonic()
                saved[name] = json.dumps({**run(), "seconds": round(time.monotonic() - began)})
                with database:
                    database.execute("INSERT INTO results VALUES (?, ?)", (name, saved[name]))
            results[name] = json.loads(saved[name])
            say(f"{number} of {len(cases)}: {name}\n    {results[name]}")
    return results
