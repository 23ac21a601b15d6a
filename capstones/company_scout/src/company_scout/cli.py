"""The `company-scout` command. Heavy imports wait until a command needs them."""

import asyncio
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workshop.app import (
    JsonOption,
    PagePortOption,
    RecordedOption,
    console,
    print_json,
    run_app,
    say,
    use_recordings,
)
from workshop.errors import WorkshopError
from workshop.settings import home

if TYPE_CHECKING:
    from company_scout.team import Team

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def serve(
    context: typer.Context,
    port: PagePortOption = 0,
    host: Annotated[str, typer.Option(help="Any other needs SCOUT_TOKEN.")] = "127.0.0.1",
    as_json: JsonOption = False,
    recorded: RecordedOption = False,
) -> None:
    """Find, research and score companies for an acquirer. With no command, serve the page."""
    if recorded:
        use_recordings()
        os.environ["SCOUT_WEB"] = "sample"
    if context.invoked_subcommand:
        return
    from workshop.app import WebApp, serve_page

    async def start() -> WebApp:
        say("Starting the agents and their sources...", as_json)
        from company_scout.web.app import routes

        team = await _start(scheduled=True)
        say("Reading the invented web." if team.sample else "Reading the real web.", as_json)
        say(f"acquirer.toml and team.toml are in {team.folder}", as_json)
        details = {"coordinator": f"{team.host.url}/coordinator/", "folder": str(team.folder)}
        return WebApp(routes(team), servers=[team.host], details=details)

    serve_page(start, host, port, as_json, setting="SCOUT_TOKEN", usual_port=8613)


@app.command()
def ask(request: str, as_json: JsonOption = False) -> None:
    """Put one request to the team, such as "Find companies that fit"."""
    from company_scout.web.chat import reply_of

    async def run() -> dict[str, str | None]:
        coordinator = (await _start()).coordinator
        return reply_of(await coordinator.ask(request, on_status=_show_status))

    reply = asyncio.run(run())
    print_json(reply) if as_json else say(str(reply["text"]))
    raise typer.Exit(reply["state"] in ("failed", "rejected"))


@app.command()
def forget(company: str) -> None:
    """Take a company out of the catalogue, such as one with a mistyped address."""
    from company_scout.store.catalogue import Catalogue
    from company_scout.team import data_folder, on_the_real_web

    Catalogue(data_folder(on_the_real_web())).remove(company)
    say(f"{company} is out of the catalogue.")


@app.command("eval")
def evaluate(as_json: JsonOption = False) -> None:
    """Research the invented web into a new catalogue, and compare that with the true values."""
    from company_scout import evaluation
    from company_scout.facts import Usage
    from company_scout.sample_web.truth import load
    from company_scout.team import invented_web, prepare, start_team

    async def run(folder: Path) -> "Team":
        team = await start_team(prepare(folder), invented_web())
        answer = await team.coordinator.ask("Find companies that fit", on_status=_show_status)
        team.host.stop()
        if answer.state != "completed":
            raise WorkshopError(f"The batch did not run. {answer.text}")
        return team

    with tempfile.TemporaryDirectory(dir=home(), ignore_cleanup_errors=True) as folder:
        result = evaluation.evaluate(asyncio.run(run(Path(folder))).catalogue.companies(), load())
    out = console(as_json)
    for name, usage in result["per_company"].items():
        out.print(f"{name:<26}{Usage(**usage)}")
    for miss in result["wrong"]:
        out.print("Wrong: {company}, {field}: {got}, and not {true}".format_map(miss))
    out.print(
        f"\nExtraction: {'; '.join(result['extraction'])}. The companies and the answer engine's "
        f"prices are invented.\nFields right: {result['accuracy']:.1%} of {result['fields']}\n"
        f"Planted figures missed: {result['missed_flags']} of {result['planted']}\n"
        f"Facts without a source: {result['unsourced']} of {result['facts']}"
    )
    if as_json:
        print_json(result)
    raise typer.Exit(not result["ok"])


async def _start(scheduled: bool = False) -> "Team":
    from company_scout.team import data_folder, invented_web, on_the_real_web, start_team

    real = on_the_real_web()
    return await start_team(data_folder(real), "" if real else invented_web(), scheduled)


def _show_status(line: str) -> None:
    say(line, as_json=True, style="dim")


def main() -> None:
    run_app(app)
