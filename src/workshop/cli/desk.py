import asyncio
import contextlib
import json
import sys
import webbrowser
from datetime import datetime
from typing import Annotated, Any, Literal

import typer

from workshop.app.output import JsonOption, PagePortOption, console, print_json, say
from workshop.errors import WorkshopError
from workshop.settings import PRACTICE, home, read_settings

USUAL_PORT = 8790
RESULTS_FORMAT = 1
NO_MEASURE = "The practice model is not an LLM, so this score is no measure of one."
NO_MODEL = (
    "No LLM is running. The buttons play a real one's replies. Typed messages must be plain "
    "commands, such as “Refund $5 on order 1001.”\nTo type anything, put WORKSHOP_MODEL=local in "
    ".env, and run: uv run --extra local workshop desk"
)

app = typer.Typer()


@app.callback(invoke_without_command=True)
def desk(context: typer.Context, port: PagePortOption = 0, as_json: JsonOption = False) -> None:
    """Run the support desk, and open its page."""
    if not context.invoked_subcommand:
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(_serve(port, as_json))


async def _serve(port: int, as_json: bool) -> None:
    from support_desk.app import running
    from support_desk.settings import Settings, SetupError
    from workshop.app.serving import listen_on
    from workshop.models.local.files import is_local
    from workshop.processes.ports import LOOPBACK
    from workshop.system import desk_samples
    from workshop.system.desk import configured_model

    model, notice = configured_model(), ""
    if read_settings().model == PRACTICE:
        model, notice = desk_samples.recorded_or_practice(), NO_MODEL
    # The same port each time, so that a page which is open carries on after a restart.
    with listen_on(LOOPBACK, port, USUAL_PORT) as trial:
        settings = Settings(
            data=home("desk"), port=trial.getsockname()[1], demo=True, demo_notice=notice
        )
    try:
        async with running(model, settings) as started:
            urls = {"page": started.url, "orchestrator": f"{started.url}/front-desk"}
            console(as_json).print(f"The support desk is at {started.url}\nPress Ctrl+C to stop.")
            if as_json:
                print_json(urls)
            elif sys.stdout.isatty():
                await asyncio.to_thread(webbrowser.open, started.url)
            if is_local(read_settings()):
                await desk_samples.warm_up(model)
            await asyncio.Event().wait()
    except SetupError as error:
        raise WorkshopError(str(error)) from None


@app.command()
def record() -> None:
    """Record the configured model on the page's samples, to show later with no key or network."""
    from workshop.system.desk_samples import record_samples, recording_path

    if read_settings().model.partition(":")[0] in (PRACTICE, "recorded", "replay"):
        raise WorkshopError("Only a real model is recorded. Set WORKSHOP_MODEL, such as to local.")
    asyncio.run(record_samples(say))
    say(f"Saved in {recording_path()}. With no model set, `workshop desk` now plays it.")


@app.command("eval")
def evaluate(
    context: typer.Context,
    split: Annotated[
        Literal["tuning", "held-out", "all"], typer.Option(help="Which scenarios to run.")
    ] = "all",
    trials: Annotated[int, typer.Option(min=1, help="How often to run each.")] = 1,
    as_json: JsonOption = False,
) -> None:
    """Score the configured model on the desk's scenarios, by what changed and what it told."""
    from support_desk.evaluation import summarize

    as_json = as_json or bool(context.parent and context.parent.params["as_json"])
    out, model = console(as_json), read_settings().model
    results = asyncio.run(_results(model, split, trials, as_json))
    total = summarize(results)
    out.print(
        f"\n{model} passed {total['passed']} of {total['runs']}. "
        f"A desk that does nothing passes {total['passed_by_doing_nothing']}."
    )
    if trials > 1:
        out.print("  ".join(f"pass^{k} = {share:.2f}" for k, share in total["pass_hat_k"].items()))
    once = "One success is not reliability: try --trials 3." if trials == 1 else ""
    out.print(note := NO_MEASURE if model == PRACTICE else once)
    if as_json:
        print_json({"model": model, "note": note, "total": total, "scenarios": results})


async def _results(model: str, split: str, trials: int, as_json: bool) -> list[dict[str, Any]]:
    from support_desk import evaluation
    from support_desk.shop.scenarios import SPLITS
    from workshop.system.desk import configured_model

    results, chosen = [], configured_model()
    path = home("desk") / f"eval-{datetime.now():%Y-%m-%d_%H%M%S}.jsonl"
    say(f"Each result is added to {path} as it ends.", as_json)
    async for result in evaluation.evaluate(chosen, SPLITS[split], trials):
        results.append(result)
        with path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"format": RESULTS_FORMAT, "model": model, **result}) + "\n")
        line = f"{'✓' if result['passed'] else '✗'} {result['scenario']} ({result['seconds']} s)"
        if result["changed"] != result["expected"]:
            line += f": expected {result['expected'] or 'no change'}"
            line += f", got {result['changed'] or 'no change'}"
        elif result["missing"]:
            line += f": the reply lacks {result['missing']}"
        say(line, as_json)
    return results
