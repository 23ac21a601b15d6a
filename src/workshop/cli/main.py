"""The entry point."""

import typer

from workshop.app.command import run_app
from workshop.cli import (
    board,
    build,
    check,
    demo,
    desk,
    doctor,
    evaluate,
    grade,
    hand_out,
    hint,
    init,
    join,
    new,
    record,
    reset,
    serve,
    site,
    start,
    update,
    view,
)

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
    view.view,
    serve.serve,
    check.check,
    hint.hint,
    reset.reset,
    update.update,
    join.join,
    join.leave,
    doctor.doctor,
    init.init,
    hand_out.hand_out,
    grade.grade,
    new.new,
    build.build,
    record.record,
    site.site,
):
    app.command()(command)
app.command("class")(board.board)
app.command("eval")(evaluate.evaluate)
app.add_typer(desk.app, name="desk")


def main() -> None:
    run_app(app)
