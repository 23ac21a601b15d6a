import asyncio
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from workshop.app.output import JsonOption, console, print_json
from workshop.settings import PRACTICE, read_settings

if TYPE_CHECKING:
    from workshop.system.evaluation import Score

NO_MEASURE = (
    "The practice model is not an LLM. This score and these tokens are no measure of any LLM."
)


def evaluate(as_json: JsonOption = False) -> None:
    """Score the configured model on the course's tasks: answers, tool paths, time and tokens."""
    out, model = console(as_json), read_settings().model
    scores = asyncio.run(_scores(out))
    modules = {name: _totals(list(group)) for name, group in groupby(scores, lambda s: s.module)}
    total = _totals(scores)
    table = Table(
        "Module", "Answers", "Tool paths", "Seconds", "Tokens in", "Tokens out", title=model
    )
    for name, row in {**modules, "All": total}.items():
        right = [f"{row[kind]}/{row['tasks']}" for kind in ("right_answers", "right_paths")]
        table.add_row(
            name, *right, f"{row['seconds']:.1f}", f"{row['tokens_in']:,}", f"{row['tokens_out']:,}"
        )
    out.print(table)
    for score in scores:
        if not (score.right_answer and score.right_path):
            said = " ".join(score.answer.split())[:200]
            out.print(
                f"✗ {score.module} {score.task}\n    used {score.used or 'no tools'}; said {said!r}"
            )
    cost = "To price a learner's day, see docs/models.md."
    out.print(note := NO_MEASURE if model == PRACTICE else cost)
    if as_json:
        tasks = list(map(asdict, scores))
        print_json(
            {"model": model, "note": note, "total": total, "modules": modules, "tasks": tasks}
        )


async def _scores(out: Console) -> list["Score"]:
    from workshop.system.evaluation import run_tasks
    from workshop.system.evaluation_tasks import TASKS

    scores = []
    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn())
    with Progress(*columns, console=out, transient=True) as progress:
        bar = progress.add_task("Tasks", total=len(TASKS))
        async for score in run_tasks(TASKS):
            scores.append(score)
            progress.advance(bar)
    return scores


def _totals(scores: list["Score"]) -> dict[str, Any]:
    return {
        "tasks": len(scores),
        "right_answers": sum(score.right_answer for score in scores),
        "right_paths": sum(score.right_path for score in scores),
        "seconds": round(sum(score.seconds for score in scores), 2),
        "tokens_in": sum(score.tokens_in for score in scores),
        "tokens_out": sum(score.tokens_out for score in scores),
    }
