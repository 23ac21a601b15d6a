import asyncio
from dataclasses import asdict
from typing import Annotated, Any

import typer

from workshop.cli.output import JsonOption, console, print_json
from workshop.course import system
from workshop.errors import WorkshopError
from workshop.settings import PRACTICE, read_settings


def demo(
    task: Annotated[str, typer.Argument(show_default=False)] = system.DEFAULT_TASK,
    mine: Annotated[bool, typer.Option("--mine", help="Use your scripts in modules/.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Start the whole system, run one task, show what happened, and stop."""
    if not task.strip():
        raise typer.BadParameter('The task is empty. Try: workshop demo "What is 6 times 7?"')
    out, model = console(as_json), read_settings().model
    out.print(f"Model: {model}" + " (a small program, not an LLM)" * (model == PRACTICE))
    for name, status in system.use_own_scripts() if mine else []:
        instead = "left out" if name == system.OWN_SPECIALIST else "the reference"
        out.print(f"{name}: " + ("yours" if status == "passed" else f"{instead} (yours: {status})"))
    with out.status("Starting the specialists and their servers"):
        messages = asyncio.run(_run(task))

    from workshop.runtime.calls import text_of, tool_uses
    from workshop.views.messages import messages_view

    answer = text_of(messages[-1])
    out.print(f"\n{messages_view(messages[:-1]).text}\n")
    out.print("Answer", style="bold")
    out.print(answer)
    if as_json:
        calls = [asdict(use) for use in tool_uses(messages, "orchestrator")]
        print_json({"answer": answer, "model": model, "calls": calls})


async def _run(task: str) -> list[Any]:
    async with system.running_orchestrator() as orchestrator:
        from langgraph.errors import GraphRecursionError

        try:
            return (await orchestrator.ainvoke({"messages": [("user", task)]}))["messages"]
        except GraphRecursionError:
            raise WorkshopError(
                "The orchestrator reached its step limit without an answer. Try a shorter task."
            ) from None
