"""The Gradio page. After every action it is drawn again from the saved conversation."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from local_analyst import scripted
from local_analyst.conversation import Conversation, Snapshot, latest_thread, new_thread
from local_analyst.memory import database_file
from local_analyst.privacy import what_leaves
from local_analyst.tables.cells import WORKBOOKS
from local_analyst.tables.options import CHOICES
from local_analyst.toolbox import Tools
from local_analyst.transcript import block, bubbles, visible
from workshop import WorkshopError
from workshop.app import conversation_titles
from workshop.settings import PRACTICE, read_settings

SAMPLES = ["Profile the table.", *scripted.TABLE_QUESTIONS, *scripted.GRAPH_QUESTIONS]
FILE_TYPES = [".csv", ".tsv", ".txt", *WORKBOOKS]
WELCOME = "Try a sample question, or upload a table of your own.\n\nThe sample data is invented."
RESTARTED = "The app was restarted, so that code can no longer run. Ask again."
Update = dict[Any, Any]


def build_page(tools: Tools) -> gr.Blocks:
    with gr.Blocks(
        title="Local analyst", analytics_enabled=False, delete_cache=(3600, 86400)
    ) as page:
        thread = gr.State("")
        # Kept in the browser, so that a click carries the ticket of the code that was on show.
        ticket = gr.Textbox(visible=False)
        with gr.Row():
            with gr.Column(scale=1, min_width=250):
                gr.Markdown("# Local analyst")
                about = gr.HTML(padding=False)
                table = gr.UploadButton("Upload a table", file_types=FILE_TYPES, elem_id="table")
                articles = gr.UploadButton(
                    "Upload articles", file_types=FILE_TYPES, elem_id="articles"
                )
                with gr.Accordion("How the table is read", open=False):
                    choices: dict[str, Any] = {
                        name: gr.Dropdown([("from the file", ""), *values], label=name.title())
                        for name, values in CHOICES.items()
                    }
                    choices["sheet"] = gr.Textbox(label="Sheet", placeholder="the largest visible")
                    choices["encoding"] = gr.Textbox(label="Encoding", placeholder="such as cp1250")
                    again = gr.Button("Read the table again", size="md")
                gr.HTML(block("caption", "Sample questions"), padding=False)
                samples = [gr.Button(text, size="sm", elem_classes="sample") for text in SAMPLES]
                fresh = gr.Button("New conversation", size="md")
                earlier = gr.Dropdown([], label="Conversations", filterable=False)
            with gr.Column(scale=4):
                chat = gr.Chatbot(
                    elem_id="chat",
                    show_label=False,
                    placeholder=WELCOME,
                    latex_delimiters=[],
                    buttons=[],
                    feedback_options=None,
                )
                with gr.Column(visible=False, elem_id="approval") as approval:
                    code = gr.HTML(padding=False)
                    with gr.Row():
                        run, reject = (
                            gr.Button("Run this code", variant="primary"),
                            gr.Button("Reject"),
                        )
                box = gr.Textbox(
                    show_label=False,
                    placeholder="Ask about the table or the articles",
                    submit_btn=True,
                    autofocus=True,
                    elem_id="question",
                )

        one_at_a_time = asyncio.Lock()  # so that two actions never write to one conversation
        running: dict[asyncio.Task[str], str] = {}
        """Each action under way, with its conversation. A closed page does not stop one."""
        live_tickets: set[str] = set()
        """Code that was proposed before a restart is gone from the data server."""

        async def perform(action: Awaitable[Snapshot]) -> str:
            """Gives what went wrong, or nothing."""
            async with one_at_a_time:
                try:
                    if proposal := (await action).proposal:
                        live_tickets.add(proposal.ticket)
                except (WorkshopError, OSError) as error:
                    return str(error)
            return ""

        async def drawn(name: str, problem: str = "") -> Update:
            now = await Conversation(tools, name).read()
            waiting = now.proposal
            if waiting and waiting.ticket not in live_tickets:
                waiting, problem = None, problem or RESTARTED
            shown = bubbles(now.messages)
            shown += [{"role": "assistant", "content": block("problem", problem)}] * bool(problem)
            return {
                thread: name,
                ticket: waiting.ticket if waiting else "",
                chat: gr.update(value=shown, height="38vh" if waiting else "80vh"),
                approval: gr.update(visible=bool(waiting)),
                code: _to_approve(waiting.code, waiting.author) if waiting else "",
                about: _about(now.files),
                earlier: _listed(name),
            }

        async def working(name: str, asked: str = "") -> Update:
            shown = bubbles((await Conversation(tools, name).read()).messages)
            shown += [{"role": "user", "content": block("words", asked)}] if asked else []
            shown.append({"role": "assistant", "content": block("step", "Working…")})
            return {thread: name, chat: shown, approval: gr.update(visible=False)}

        async def follow(
            name: str, action: Awaitable[Snapshot], asked: str = ""
        ) -> AsyncIterator[Update]:
            before = await working(name, asked)
            running[task := asyncio.create_task(perform(action))] = name
            task.add_done_callback(running.pop)
            yield before | ({box: ""} if asked else {})
            problem = await asyncio.shield(task)
            yield await drawn(name, problem) | ({box: asked} if problem and asked else {})

        async def ask(name: str, question: str) -> AsyncIterator[Update]:
            async for update in follow(name, Conversation(tools, name).ask(question), question):
                yield update

        async def decide(approved: bool, name: str, shown: str) -> AsyncIterator[Update]:
            async for update in follow(name, Conversation(tools, name).decide(shown, approved)):
                yield update

        async def attach(kind: str, name: str, file: str) -> AsyncIterator[Update]:
            async for update in follow(name, Conversation(tools, name).attach(Path(file), kind)):
                yield update

        async def read_again(name: str, *values: str) -> AsyncIterator[Update]:
            options = dict(zip(choices, values, strict=True))
            async for update in follow(name, Conversation(tools, name).read_again(**options)):
                yield update

        async def resume() -> AsyncIterator[Update]:
            name, problem = await latest_thread(), ""
            for task, name in list(running.items()):
                yield await working(name) | {
                    about: _about((await Conversation(tools, name).read()).files)
                }
                problem = await asyncio.shield(task)
            yield await drawn(name, problem)

        async def reopen(name: str) -> Update:
            return await drawn(name)

        async def start_again() -> Update:
            return await drawn(new_thread())

        each: dict[str, Any] = {"concurrency_limit": None, "show_progress": "hidden"}
        each |= {
            "outputs": [thread, ticket, chat, approval, code, about, box, earlier],
            "api_visibility": "private",
        }
        page.load(resume, **each)
        fresh.click(start_again, **each)
        earlier.input(reopen, [earlier], **each)
        box.submit(ask, [thread, box], trigger_mode="multiple", **each)
        for sample in samples:
            sample.click(ask, [thread, sample], **each)
        run.click(partial(decide, True), [thread, ticket], **each)
        reject.click(partial(decide, False), [thread, ticket], **each)
        again.click(read_again, [thread, *choices.values()], **each)
        table.upload(partial(attach, "table"), [thread, table], **each)
        articles.upload(partial(attach, "articles"), [thread, articles], **each)
    return page


def _listed(current: str) -> Any:
    titles = conversation_titles(database_file())
    choices = [(title, thread) for thread, title in titles.items()]
    return gr.update(choices=choices, value=current if current in titles else None)


def _to_approve(code: str, author: str) -> str:
    warning = f"This code ({author}) has not run. It can do whatever you can do on this computer."
    return block("caption", warning) + block("source", visible(code))


def _about(files: dict[str, str]) -> str:
    model = read_settings().model
    if model == PRACTICE:
        model = "the practice model, not an LLM. Code and queries for the samples are scripted"
    names = "\n".join(f"{kind.title()}: {Path(file).name}" for kind, file in files.items())
    return block("about", f"Model: {model}.\n\n{what_leaves()}\n\n{names}")
