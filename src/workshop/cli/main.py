"""The entry point."""

import io
import sys

import typer

from workshop.cli import build, check, demo, doctor, evaluate, hint, init, reset, serve, site, start
from workshop.errors import WorkshopError
from workshop.notices import show_remarks
from workshop.runtime.child import collect_garbage_less_often

app = typer.Typer(
    help="Agent Workshop: from a hand-built agent loop to MCP, A2A and an orchestrator.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    start.start
)
for command in (
    demo.demo,
    serve.serve,
    check.check,
    hint.hint,
    reset.reset,
    doctor.doctor,
    init.init,
    build.build,
    site.site,
):
    app.command()(command)
app.command("eval")(evaluate.evaluate)


def main() -> None:
    collect_garbage_less_often()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console that is not UTF-8 has no ✓
    show_remarks()
    try:
        app()
    except (WorkshopError, OSError) as error:
        sys.exit(f"Error: {error}")
