"""Our verdicts on the held-out runs. They are model-labelled: a large model read each run, and
no person checked it. Do not read these while you work on a judge or a fix.
"""

from failure_lab.conversations import HELD_OUT


def _passing(names: str) -> dict[str, str]:
    held_out = [name for _, runs in HELD_OUT for name in runs]
    return {name: "pass" if name in names.split() else "fail" for name in held_out}


BEFORE = _passing("01 03 04 25 40 47 54 56")
"""Of `runs/first_design.json`."""

AFTER = _passing("04 18 22 25 28 40 47 54 56")
"""Of `runs/with_orders.json`."""
