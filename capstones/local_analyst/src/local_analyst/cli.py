"""The `local-analyst` command. Each part imports what it needs, so that a profile starts quickly."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from local_analyst.paths import SAMPLE_ARTICLES
from workshop import WorkshopError
from workshop.app import (
    JsonOption,
    PagePortOption,
    RecordedOption,
    print_json,
    run_app,
    say,
    use_recordings,
)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    port: PagePortOption = 0,
    host: Annotated[str, typer.Option(help="Any other needs ANALYST_PASSWORD.")] = "127.0.0.1",
    as_json: JsonOption = False,
    recorded: RecordedOption = False,
) -> None:
    """An analyst for your tables and articles. With no command, it starts the chat page."""
    if recorded:
        use_recordings()
    if context.invoked_subcommand:
        return
    from local_analyst.serving import web_app
    from workshop.app import serve_page

    serve_page(web_app, host, port, as_json, setting="ANALYST_PASSWORD", usual_port=8612)


@app.command()
def profile(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A CSV or Excel file.")],
    charts: Annotated[Path | None, typer.Option(help="Save the charts as this PNG file.")] = None,
    dates: Annotated[
        Literal["day-first", "month-first"] | None, typer.Option(help="For 01/02/2025.")
    ] = None,
    decimal: Annotated[Literal["point", "comma"] | None, typer.Option(help="For 1.234.")] = None,
    sheet: Annotated[str | None, typer.Option(help="Default: the largest visible one.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as cp1250.")] = None,
    totals: Annotated[
        Literal["keep", "skip"] | None,
        typer.Option(help="Rows named Total. Default: skip those that add up."),
    ] = None,
    as_json: JsonOption = False,
    na: Annotated[Literal["value", "missing"] | None, typer.Option(help="NA among text.")] = None,
    zones: Annotated[Literal["drop", "utc"] | None, typer.Option(help="Time zones.")] = None,
    header: Annotated[str | None, typer.Option(help="The number of the row of names.")] = None,
    hidden: Annotated[
        Literal["skip", "keep"] | None, typer.Option(help="A sheet's hidden cells. Default: skip.")
    ] = None,
    century: Annotated[
        Literal["1900s", "2000s", "past"] | None, typer.Option(help="For two-digit years.")
    ] = None,
    merged: Annotated[Literal["fill", "leave"] | None, typer.Option(help="Merged cells.")] = None,
    text: Annotated[str | None, typer.Option(help="Columns to leave as text: a,b.")] = None,
) -> None:
    """Types, missing values, outliers, statistics and correlations. It needs no model."""
    if charts and charts.suffix.lower() != ".png":
        raise typer.BadParameter("The file's name must end in .png.", param_hint="--charts")
    from local_analyst.tables import options, reading, wording
    from local_analyst.tables.profile import profile as profile_of

    table = reading.read_table(file, options.chosen(**context.params))
    found = profile_of(table)
    if charts:
        from local_analyst.tables.charts import draw

        if png := draw(table.frame, found):
            charts.write_bytes(png)
    if as_json:
        print_json(found)
    else:
        say(wording.as_text(table.name, found, len(found["columns"])))


@app.command()
def cypher(
    query: Annotated[str, typer.Argument(help="One query that only reads.")],
    articles: Annotated[
        Path | None, typer.Option(help="Default: Neo4j if it is set, else the sample.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Run a query of your own on the graph, under the same guard as a model's."""
    from local_analyst.graph.articles import read_articles
    from local_analyst.graph.choice import neo4j_graph
    from local_analyst.graph.query import MAX_ROWS, run_query
    from local_analyst.graph.store import build_graph

    if not articles and (server := neo4j_graph()):
        found, notes = server.run(query), list[str]()
    else:
        listed, notes = read_articles(articles or SAMPLE_ARTICLES)
        found = run_query(build_graph(listed), query)
    if as_json:
        return print_json({**asdict(found), "notes": notes})
    notes += [f"Only the first {MAX_ROWS} rows are shown."] * found.cut
    rows = [" | ".join(map(str, row)).replace("\n", " ") for row in [found.columns, *found.rows]]
    say("\n".join(rows + [f"Note: {note}" for note in notes]))


@app.command()
def load(
    articles: Annotated[Path | None, typer.Argument(help="A CSV or Excel file.")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Load the invented articles.")] = False,
) -> None:
    """Add a list of articles to your Neo4j database. Nothing there is changed or deleted."""
    from local_analyst.graph import choice
    from local_analyst.graph.articles import read_articles

    if bool(articles) == sample:
        raise typer.BadParameter("Give either a file or --sample.")
    if not choice.neo4j_graph():
        raise WorkshopError("Set NEO4J_URI and NEO4J_PASSWORD in .env. Ladybug needs no loading.")
    listed, notes = read_articles(articles or SAMPLE_ARTICLES)
    say("\n".join([choice.load(listed)[1], *(f"Note: {note}" for note in notes)]))


def main() -> None:
    run_app(app)
