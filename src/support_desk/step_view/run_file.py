"""The file of saved runs: {"format": 1, "runs": [[step, ...], ...], "values": [...]}.

A step has the fields of `Step`, and its `parent` is a position in its run. Its `name`, `input`,
`output` and `details` are indexes into `values`, which `packing.py` describes.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

from pydantic import TypeAdapter

from support_desk.step_view.frames import frames_of
from support_desk.step_view.packing import Packer, unpack
from support_desk.step_view.redaction import Redactor
from support_desk.step_view.run import Step, as_tree

FORMAT = 1
_PACKED = ("name", "input", "output", "details")
_PLAIN = [f.name for f in fields(Step) if f.name not in (*_PACKED, "id", "parent", "children")]


class UnreadableRun(ValueError):
    """Its message follows the file's name."""


def dumps(runs: Sequence[Step], secrets: Iterable[str] = ()) -> str:
    packer = Packer(redact := Redactor(secrets))
    rows = [_rows(root, packer, redact) for root in runs]
    saved = {"format": FORMAT, "runs": rows, "values": packer.table}
    return json.dumps(saved, separators=(",", ":")) + "\n"


def _rows(root: Step, packer: Packer, redact: Redactor) -> list[dict[str, Any]]:
    steps = list(root.walk())
    parents = {id(child): number for number, step in enumerate(steps) for child in step.children}
    rows = []
    for step in steps:
        values, details = dict(vars(step)), dict(step.details)
        # Token by token, a reply would spell out a secret that is hidden in its text.
        written = "".join(text for text, _ in details.get("odds", []))
        if redact(written) != written:
            del details["odds"]
        # Times count from the run's start, to a tenth of a millisecond.
        values["start"] = round(step.start - root.start, 4)
        values["end"] = None if step.end is None else round(step.end - root.start, 4)
        for key in details.keys() & {"wire", "handshake", "pauses"}:
            details[key] = [e | {"at": round(e["at"] - root.start, 4)} for e in details[key]]
        values["details"] = details
        row = {name: values[name] for name in _PLAIN if values[name] or name == "end"}
        row |= {
            name: packer.add(values[name]) for name in _PACKED if values[name] or name == "name"
        }
        rows.append({"parent": parents.get(id(step)), **row})
    return rows


def loads(content: bytes | str) -> list[Step]:
    """Each run's root."""
    try:
        saved = json.loads(content)
        is_newer = saved["format"] > FORMAT
        if not is_newer:
            values = unpack(saved["values"])
            runs = [_tree(rows, values) for rows in saved["runs"]]
            if not [frames_of(root) for root in runs]:  # which reads all that the view will
                raise ValueError("no runs")
            return runs
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UnreadableRun("is damaged, or is not a saved run.") from None
    raise UnreadableRun("was saved by a newer version. Update to open it.")


_STEPS = TypeAdapter(list[Step])


def _tree(rows: list[dict[str, Any]], values: list[Any]) -> Step:
    steps = []
    for number, row in enumerate(rows):
        if row["parent"] is not None and not 0 <= row["parent"] < number:
            raise ValueError("a step comes before its parent")
        unpacked = {name: values[row[name]] for name in _PACKED if name in row}
        parent = None if row["parent"] is None else str(row["parent"])
        steps.append({**row, **unpacked, "id": str(number), "parent": parent})
    return as_tree(_STEPS.validate_python(steps))
