"""The `local-analyst` command. Each part imports what it needs, so that a profile starts quickly."""

from dataclasses import asdict
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from local_analyst.paths import SAMPLE_ARTICLES
from local_analyst.tables.options import OPTIONS, chosen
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


def _with_table_flags(command: Any) -> Any:
    """Typer reads a command's flags from its signature, so give it one for each table option."""
    *flags, _ = signature(command).parameters.values()
    for name, option in OPTIONS.items():
        kind: Any = Literal[option["choices"]] if option["choices"] else str
        flag: Any = Annotated[kind, typer.Option(help=f"{option['label']}. {option['help']}")]
        flags.append(Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=flag))
    command.__signature__ = signature(command).replace(parameters=flags)
    return command


@app.command()
@_with_table_flags
def profile(
    file: Annotated[Path, typer.Argument(help="A CSV or Excel file.")],
    charts: Annotated[Path | None, typer.Option(help="Save the charts as this PNG file.")] = None,
    as_json: JsonOption = False,
    **options: str | None,
) -> None:
    """Types, missing values, outliers, statistics and correlations. It needs no model."""
    if charts and charts.suffix.lower() != ".png":
        raise typer.BadParameter("The file's name must end in .png.", param_hint="--charts")
    from local_analyst.tables import reading, wording
    from local_analyst.tables.profile import profile as profile_of

    table = reading.read_table(file, chosen(**options))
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
