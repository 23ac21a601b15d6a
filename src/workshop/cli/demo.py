import asyncio
import os
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer
from rich.console import Console

from workshop.app.output import JsonOption, console, print_json, say
from workshop.cli.arguments import McpOption
from workshop.errors import WorkshopError
from workshop.models.local import shared_server
from workshop.notices import notice
from workshop.settings import PRACTICE, RECORDED, read_settings
from workshop.settings_advice import settings_problems
from workshop.system.team import (
    DEFAULT_TASK,
    OWN_SPECIALIST,
    TEAM_RUN,
    running_team,
    use_own_scripts,
)


def demo(
    context: typer.Context,
    task: Annotated[str, typer.Argument(show_default=False)] = DEFAULT_TASK,
    mine: Annotated[bool, typer.Option("--mine", help="Use your scripts in modules/.")] = False,
    recorded: Annotated[
        bool, typer.Option("--recorded", help="Play a real model's recorded replies.")
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Save the trace as a page.")
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", dir_okay=False, help="Save the run, for `workshop view`."),
    ] = None,
    as_json: JsonOption = False,
    mcp: McpOption = None,
) -> None:
    """Start the whole system, run one task, show what happened, and stop."""
    if not task.strip():
        raise typer.BadParameter('The task is empty. Try: workshop demo "What is 6 times 7?"')
    for file in (html, save):
        if file and not file.parent.is_dir():
            raise typer.BadParameter(f"There is no folder {file.parent}.")
    if recorded and (mine or task != DEFAULT_TASK):
        raise typer.BadParameter(
            "--recorded has only the default task, on the course's own scripts."
        )
    out, settings = console(as_json), read_settings()
    for problem in settings_problems(settings):
        notice(problem)
    if recorded:
        # The recorded answer lists the notes, so they must start empty.
        scratch = context.with_resource(TemporaryDirectory(ignore_cleanup_errors=True))
        os.environ.update(WORKSHOP_MODEL=RECORDED, WORKSHOP_HOME=scratch)
    if (model := settings.model) == RECORDED:
        from workshop.models.recording import shipped_model

        model = f"{shipped_model()}, {RECORDED}"
    out.print(f"Model: {model}" + " (a small program, not an LLM)" * (model == PRACTICE))
    shared_server.ensure_downloaded(settings)
    for name, status in use_own_scripts() if mine else []:
        instead = "left out" if name == OWN_SPECIALIST else "the reference"
        out.print(f"{name}: " + ("yours" if status == "passed" else f"{instead} (yours: {status})"))
    out.print(f"Task: {task}\n")

    def keep(run: Any, answer: str) -> None:
        """Called for a run that failed too, which is the one that needs stepping through."""
        from workshop.views.steps import trace_page

        root = run.root
        root.input, root.output = task, answer or root.output
        root.details[TEAM_RUN] = not mine
        for step in run.steps:
            step.process = root.name if step.pid == root.pid else step.process
        if html:
            html.write_text(trace_page(run), encoding="utf-8", errors="replace")
            out.print(f"\nThe trace is in {html}")
        if save:
            run.save(save)
            out.print(f"\nThe run is in {save}. To step through it: workshop view {save}")

    run, messages = asyncio.run(_run(task, out, mcp))
    if isinstance(messages, Exception):
        keep(run, "")
        raise messages

    from workshop.models.calls import tool_uses
    from workshop.views.timeline import totals

    answer = str(messages[-1].text).strip()
    out.print(f"{totals(run.root)}\n", style="dim")
    out.print("Answer", style="bold")
    say(answer, as_json)
    keep(run, answer)
    if as_json:
        calls = [asdict(use) for use in tool_uses(messages, "orchestrator")]
        print_json({"answer": answer, "model": model, "calls": calls, "trace_id": run.id})


async def _run(task: str, out: Console, mcp: Path | None) -> tuple[Any, list[Any] | Exception]:
    with out.status("Starting the specialists and their servers") as starting:
        async with running_team(mcp) as team:
            starting.stop()
            return await _watched(team.orchestrator, task, out)


async def _watched(orchestrator: Any, task: str, out: Console) -> tuple[Any, list[Any] | Exception]:
    """The run, with its messages or with the error that ended it."""
    from langgraph.errors import GraphRecursionError
    from rich.live import Live

    from workshop.tracing.collect import trace
    from workshop.tracing.spans import flush_exports
    from workshop.views.live import line_printer, refreshing
    from workshop.views.terminal import terminal_tree

    run: Any = None
    as_lines = read_settings().model_is_live and not out.is_terminal
    try:
        with (
            trace("orchestrator") as run,
            Live(
                console=out,
                get_renderable=lambda: run and terminal_tree(run.outline),
                transient=True,
            ),
            refreshing(line_printer(lambda: run.outline, out.print)) if as_lines else nullcontext(),
        ):
            return run, (await orchestrator.ainvoke({"messages": [("user", task)]}))["messages"]
    except GraphRecursionError:
        return run, WorkshopError(
            "The model kept calling tools until the step limit. Try a shorter task or another model."
        )
    except Exception as error:
        if not run:
            raise
        return run, error
    finally:
        if run:
            out.print(terminal_tree(run.root), soft_wrap=False, width=min(out.width, 110))
        await flush_exports()
