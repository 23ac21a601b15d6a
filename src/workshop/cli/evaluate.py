from itertools import groupby
from typing import Annotated, Any, Literal

import typer
from rich.table import Table

from workshop.app.output import JsonOption, console, print_json
from workshop.settings import PRACTICE, read_settings

NO_MEASURE = (
    "The practice model is not an LLM. This score and these tokens are no measure of any LLM."
)


def evaluate(
    tasks: Annotated[
        Literal["lessons", "tuning", "reworded"], typer.Option(help="Which tasks to run.")
    ] = "lessons",
    resume: Annotated[
        bool, typer.Option("--resume", help="Keep the last run's results, and do the rest.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Score the configured model on the course's tasks: answers, tool paths, time and tokens."""
    from workshop.app.measurement import run_cases
    from workshop.system.evaluation import cases_for
    from workshop.system.evaluation_tasks import TASK_SETS

    out, model = console(as_json), read_settings().model

    def progress(text: str) -> None:
        out.print(text.splitlines()[0], style="dim")  # The results follow as a table.

    with cases_for(TASK_SETS[tasks]) as cases:
        scores = list(run_cases(f"eval_{tasks}", cases, resume, progress).values())
    modules = {name: _totals(list(group)) for name, group in groupby(scores, lambda s: s["module"])}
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
        if not (score["right_answer"] and score["right_path"]):
            used, said = score["used"] or "no tools", " ".join(score["answer"].split())[:200]
            out.print(f"✗ {score['module']} {score['task']}\n    used {used}; said {said!r}")
    cost = "To price a learner's day, see docs/models.md."
    out.print(note := NO_MEASURE if model == PRACTICE else cost)
    if as_json:
        print_json(
            {"model": model, "note": note, "total": total, "modules": modules, "tasks": scores}
        )


def _totals(scores: list[dict[str, Any]]) -> dict[str, Any]:
    return {
        "tasks": len(scores),
        "right_answers": sum(score["right_answer"] for score in scores),
        "right_paths": sum(score["right_path"] for score in scores),
        "seconds": round(sum(score["seconds"] for score in scores), 2),
        "tokens_in": sum(score["tokens_in"] for score in scores),
        "tokens_out": sum(score["tokens_out"] for score in scores),
    }
