"""The script that runs one query, on a database opened for reading only."""

import json
from pathlib import Path
from typing import Any

import ladybug

MAX_CHARACTERS = 300
"""For one value: `collect` can put a whole table into a single cell."""


def plain(value: Any) -> Any:
    if isinstance(value, dict):  # a node, with the database's own fields
        value = {key: part for key, part in value.items() if key not in ("_ID", "_SRC", "_DST")}
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float) and abs(value) < float("inf"):
        return value
    text = str(value)
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}… (cut)"


def main() -> None:
    job = json.loads(Path("job.json").read_text(encoding="utf-8"))
    try:
        database = ladybug.Database(job["database"], read_only=True, **job["sizes"])
        result: Any = ladybug.Connection(database).execute(job["query"])
        rows = [[plain(value) for value in row] for row in result.get_n(job["max_rows"])]
        outcome = {"columns": result.get_column_names(), "rows": rows, "cut": result.has_next()}
    except RuntimeError as error:
        outcome = {"error": str(error)[:1000]}
    Path("outcome.json").write_text(json.dumps(outcome), encoding="utf-8")


if __name__ == "__main__":
    main()
