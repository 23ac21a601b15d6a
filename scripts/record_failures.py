"""Makes the saved runs and verdicts of the lab "Learn from failures" again.

    WORKSHOP_MODEL=local uv run --extra local python scripts/record_failures.py NAME...

A NAME is first_design, with_orders or verdicts. New runs need new labels, in the lab's solution, in
`checks/lab_labels.py` and in `failure_lab/labels.py`.
"""

import asyncio
import json
import re
import sys
from typing import Any

from workshop import chat_model
from workshop.exercises.catalogue import exercises
from workshop.models import model_name
from workshop.paths import SOLUTIONS
from workshop.system.desk import configured_model
from workshop.tracing import save_runs


def solution(name: str) -> Any:
    """The lesson's own answer, so that what is measured is what is taught."""
    defined: dict[str, Any] = {"re": re, "Case": object}
    exec(exercises()[name].solution, defined)
    return defined[name]


async def main(names: list[str]) -> None:
    sys.path.insert(0, str(SOLUTIONS / "07_orchestrator"))
    from failure_lab.cases import RUNS, case_of, saved_runs
    from failure_lab.conversations import ALL, HELD_OUT, play

    plays = {"first_design": (ALL, None), "with_orders": (HELD_OUT, solution("prompt_with_orders"))}
    for name in (name for name in plays if name in names):
        runs = [run async for run in play(configured_model(), *plays[name])]
        for step in (step for run in runs for step in run.steps):
            step.details.pop("wire", None)  # the JSON-RPC is most of a run's size
        save_runs(RUNS / f"{name}.json", runs)
    if "verdicts" in names:
        judge, held_out = solution("judge_case"), saved_runs("first_design.json", HELD_OUT)
        verdicts = {name: judge(chat_model(), case_of(run)) for name, run in held_out.items()}
        saved = {"format": 1, "model": model_name(), "verdicts": verdicts}
        (RUNS / "verdicts.json").write_text(json.dumps(saved) + "\n", encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
