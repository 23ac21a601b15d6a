"""The command line. Each command imports what it needs, so that `--help` is quick."""

import logging
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from uuid import uuid4

import typer

from workshop import WorkshopError
from workshop.app import (
    JsonOption,
    PagePortOption,
    RecordedOption,
    print_json,
    progress,
    run_app,
    say,
    use_recordings,
)
from workshop.environment import prepare_environment
from workshop.processes import LOOPBACK

if TYPE_CHECKING:
    from knowledge_assistant.agent.conversation import Conversation

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    port: PagePortOption = 0,
    host: Annotated[str, typer.Option(help="Any other needs KNOWLEDGE_PASSWORD.")] = LOOPBACK,
    as_json: JsonOption = False,
    recorded: RecordedOption = False,
) -> None:
    """Answers questions about a company, with sources. With no command, it starts the chat."""
    if not find_spec("lancedb"):
        raise WorkshopError("This capstone needs LanceDB, which has no build for Intel Macs.")
    prepare_environment()
    if recorded:
        use_recordings()
    if context.invoked_subcommand is None:
        from knowledge_assistant.web.server import web_app
        from workshop.app import serve_page

        serve_page(web_app, host, port, as_json, setting="KNOWLEDGE_PASSWORD", usual_port=8611)


@app.command()
def index(folder: Path, as_json: JsonOption = False) -> None:
    """Read a folder's documents and Slack exports. A second run handles only what changed."""
    from knowledge_assistant import library
    from knowledge_assistant.search.indexing import update

    for parser in ("pypdf", "bs4"):  # their complaints name no file; the report below does
        logging.getLogger(parser).setLevel(logging.CRITICAL)
    had_sample = library.uses_sample()
    report = update(library.own_index(), folder, lambda files: progress(files, "Files"))
    lines = [f"Skipped {path}: {reason}" for path, reason in report.skipped.items()]
    lines += [f"Not read in {path}: {', '.join(what)}" for path, what in report.partly_read.items()]
    if private := len(report.private):
        lines.append(f"Left out {private} Slack conversation(s) that are not public channels.")
    if types := [f"{suffix} ({count})" for suffix, count in report.other_types.items()]:
        lines.append(f"Not a type that can be read: {', '.join(types)}")
    lines += [f"{report.indexed} indexed, {report.unchanged} unchanged, {report.removed} removed."]
    if had_sample and report.indexed:
        lines.append("Your documents now take the sample company's place. `forget` undoes that.")
    say("\n".join(lines), as_json)
    if as_json:
        print_json(vars(report))
    if not (report.indexed or report.unchanged or report.removed):
        raise WorkshopError("No document, spreadsheet or Slack export could be read.")


@app.command()
def forget(folder: Path) -> None:
    """Take a folder or a file out of the index. The files themselves stay."""
    from knowledge_assistant import library
    from knowledge_assistant.search import indexing

    root = folder.expanduser().resolve()
    say(f"{indexing.forget(library.own_index(), lambda path: path.is_relative_to(root))} removed.")


@app.command()
def ask(
    question: str,
    thread: Annotated[str, typer.Option(help="A name under which to go on talking.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Ask one question."""
    from knowledge_assistant.agent.conversation import Conversation

    conversation = Conversation(thread or uuid4().hex[:8])
    conversation.ask(question)
    _report(conversation, as_json)


@app.command()
def decide(
    thread: str,
    approve: Annotated[bool, typer.Option("--approve/--reject")],
    text: Annotated[
        str | None, typer.Option(help="Send this in place of the draft's text.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Approve or reject the draft that waits in a thread."""
    from knowledge_assistant.agent.conversation import Conversation

    conversation = Conversation(thread)
    if not (pending := conversation.pending()):
        raise WorkshopError(f"No draft is waiting in the thread {thread}.")
    draft = pending.draft if text is None else replace(pending.draft, text=text)
    conversation.decide(pending, draft if approve else None)
    _report(conversation, as_json)


@app.command()
def threads(as_json: JsonOption = False) -> None:
    """List every saved conversation, including those that the page does not list."""
    from knowledge_assistant.web.jobs import queue

    titles = queue().titles(include_private=True)
    if as_json:
        return print_json({"threads": titles})
    say("\n".join(f"{thread}  {title}" for thread, title in titles.items()) or "There are none.")


@app.command("eval")
def evaluate(as_json: JsonOption = False) -> None:
    """Measure retrieval on the sample company's questions. It uses no language model."""
    from knowledge_assistant import evaluation, library

    scores = evaluation.evaluate(library.sample_index())
    if as_json:
        return print_json(scores)
    say(f"On {scores['answerable']} model-labelled questions about an invented company:")
    for name, recall in scores["recall_at_5"].items():
        say(f"  recall@5, {name}: {recall:.2f}")
    say(f"  refused although they have an answer: {scores['wrongly_refused']}")
    say(f"Of {scores['unanswerable']} with no answer, refused: {scores['refused']}")


@app.command()
def mcp() -> None:
    """Serve search to other agents, as an MCP server over stdio."""
    from knowledge_assistant.mcp_server import mcp as server

    server.run()


def _report(conversation: "Conversation", as_json: bool) -> None:
    from knowledge_assistant.labels import labels
    from knowledge_assistant.services.sending import destination

    turn, pending = conversation.turns()[-1], conversation.pending()
    answer = turn.answer or ""
    if pending:
        answer = (
            f"Draft for {destination(pending.draft)}: {pending.draft.heading}\n"
            f"{pending.draft.text}\n\nNothing has been sent. To send it: "
            f"knowledge-assistant decide {conversation.thread} --approve"
        )
    for delivery in turn.deliveries:
        answer += f"\n\n{delivery.record}\n{delivery.draft.heading}\n{delivery.draft.text}"
    if as_json:
        return print_json(
            {
                "answer": answer,
                "sources": [{"number": n, **asdict(p)} for n, p in turn.sources.items()],
                "steps": turn.steps,
                "draft": pending and asdict(pending.draft),
                "deliveries": [asdict(delivery) for delivery in turn.deliveries],
                "thread": conversation.thread,
                "notes": labels(),
            }
        )
    sources = [f"[{n}] {p.title}\n    {p.path}" for n, p in turn.sources.items()]
    for part in ["\n".join(turn.steps), answer, "\n".join(sources), "\n".join(labels())]:
        if part:
            say(f"{part}\n")


def main() -> None:
    run_app(app)
