"""The Gradio page. After every action it is drawn again from the saved conversation."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from local_analyst.conversation import MAX_QUESTION_LENGTH, Conversation, Snapshot, new_thread
from local_analyst.paths import neo4j_address
from local_analyst.privacy import what_leaves
from local_analyst.report import visible
from local_analyst.samples import RECORDED_SAMPLES, SAMPLES
from local_analyst.tables.cells import WORKBOOKS
from local_analyst.tables.options import OPTIONS, saved_with
from local_analyst.toolbox import Tools
from local_analyst.transcript import block, bubbles
from workshop.app import JobQueue
from workshop.models import model_name
from workshop.settings import PRACTICE, RECORDED, read_settings

FILE_TYPES = [".csv", ".tsv", ".txt", *WORKBOOKS]
WELCOME = "Try a sample question, or upload a table of your own.\n\nThe sample data is invented."
RESTARTED = "The app was restarted, so that code can no longer run. Ask again."
TO_ADDRESS = "thread => { history.replaceState(null, '', `?thread=${encodeURIComponent(thread)}`) }"
# The conversation may be out of sight: below the buttons on a phone, or above the last control.
TO_CHAT = "() => document.getElementById('chat').scrollIntoView({block: 'nearest'})"
TO_APPROVAL = "() => setTimeout(() => window.approval?.scrollIntoView({block: 'nearest'}), 300)"
Update = dict[Any, Any]


def build_page(tools: Tools, jobs: JobQueue) -> gr.Blocks:
    with gr.Blocks(
        title="Local analyst", analytics_enabled=False, delete_cache=(3600, 86400)
    ) as page:
        # Kept in the browser, so that a click carries the conversation and code that were on show.
        thread, ticket = gr.Textbox(visible=False), gr.Textbox(visible=False)
        with gr.Row():
            with gr.Column(scale=1, min_width=250):
                gr.Markdown("# Local analyst")
                about = gr.HTML(padding=False)
                table = gr.UploadButton("Upload a table", file_types=FILE_TYPES, elem_id="table")
                articles = gr.UploadButton(
                    "Upload articles" + " into Neo4j" * bool(neo4j_address()),
                    file_types=FILE_TYPES,
                    elem_id="articles",
                )
                with gr.Accordion("How the table is read", open=False):
                    choices = {name: _control(option) for name, option in OPTIONS.items()}
                    again = gr.Button("Read the table again", size="md")
                gr.HTML(block("caption", "Sample questions"), padding=False)
                recorded = read_settings().model == RECORDED
                offered = RECORDED_SAMPLES if recorded else SAMPLES
                samples = [gr.Button(text, size="sm", elem_classes="sample") for text in offered]
                fresh = gr.Button("New conversation", size="md")
                earlier = gr.Dropdown(
                    [], label="Conversations", filterable=False, elem_id="conversations"
                )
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
                        run = gr.Button("Run this code", variant="primary")
                        reject = gr.Button("Reject")
                box = gr.Textbox(
                    show_label=False,
                    placeholder="Ask about the table or the articles",
                    submit_btn=True,
                    autofocus=True,
                    elem_id="question",
                )

        live_tickets: set[str] = set()
        """Tickets issued since the start. The data server forgets waiting code at a restart."""

        async def follow(name: str) -> AsyncIterator[Update]:
            """Draws the conversation, and again as each of its jobs ends."""
            while name:  # there is none while the page is still opening
                unanswered = jobs.unanswered(name)
                running = [job for job in unanswered if job.running]
                now = await Conversation(tools, name).read()
                waiting = None if running else now.proposal
                problems = [job.error for job in unanswered if job.error]
                if waiting and waiting.ticket not in live_tickets:
                    waiting, problems = None, [*problems, RESTARTED]
                titles = jobs.titles()
                in_force = vars(saved_with(Path(now.files["table"])))
                yield {
                    **{choices[option]: in_force[option] or "" for option in choices},
                    ticket: waiting.ticket if waiting else "",
                    chat: gr.update(
                        value=bubbles(now.messages, problems, [job.text for job in running]),
                        height="38vh" if waiting else "80vh",
                    ),
                    approval: gr.update(visible=bool(waiting)),
                    code: _to_approve(waiting.code, waiting.author) if waiting else "",
                    about: _about(now.files),
                    earlier: gr.update(
                        choices=[(title, key) for key, title in titles.items()],
                        value=name if name in titles else None,
                    ),
                }
                if not running:
                    return
                await running[0].wait()

        def submit(
            name: str, text: str, key: str, action: Callable[[], Awaitable[Snapshot]]
        ) -> None:
            async def work() -> None:
                if proposal := (await action()).proposal:
                    live_tickets.add(proposal.ticket)

            jobs.submit_async(name, text, work, key)

        async def ask(name: str, question: str) -> None:
            if question.strip():  # a second Enter finds the box empty
                submit(name, question, "", partial(Conversation(tools, name).ask, question))

        async def ask_sample(name: str, question: str) -> str:
            """Each sample was recorded as a conversation's first question, so it begins a new one."""
            earlier_jobs = jobs.history(name)
            double_click = any(job.running and job.text == question for job in earlier_jobs)
            if recorded and earlier_jobs and not double_click:
                name = new_thread()
            await ask(name, question)
            return name

        async def ask_typed(name: str, question: str) -> str:
            if not name:  # the page is still opening, so the question stays in the box
                return question
            await ask(name, question)
            return question if len(question) > MAX_QUESTION_LENGTH else ""  # to be shortened

        async def decide(approved: bool, name: str, shown: str) -> None:
            submit(name, "", shown, partial(Conversation(tools, name).decide, shown, approved))

        async def attach(kind: str, name: str, file: str) -> None:
            submit(name, "", file, partial(Conversation(tools, name).attach, Path(file), kind))

        async def read_again(name: str, *values: str) -> None:
            options = dict(zip(choices, values, strict=True))
            submit(name, "", str(options), partial(Conversation(tools, name).read_again, **options))

        async def in_address(request: gr.Request) -> str:
            latest = next(iter(jobs.titles()), None)
            return dict(request.query_params).get("thread") or latest or new_thread()

        each: dict[str, Any] = {"concurrency_limit": None, "show_progress": "hidden"}
        each["api_visibility"] = "private"
        asked = [sample.click(ask_sample, [thread, sample], thread, **each) for sample in samples]
        actions = [
            box.submit(ask_typed, [thread, box], box, trigger_mode="multiple", **each),
            *asked,
            run.click(partial(decide, True), [thread, ticket], **each),
            reject.click(partial(decide, False), [thread, ticket], **each),
            again.click(read_again, [thread, *choices.values()], **each),
            table.upload(partial(attach, "table"), [thread, table], **each),
            articles.upload(partial(attach, "articles"), [thread, articles], **each),
        ]
        # Until the page knows its conversation, a click would have nowhere to go.
        buttons = [*samples, again, table, articles]
        for button in buttons:
            button.interactive = False
        loaded = page.load(in_address, None, thread, **each)
        loaded.then(lambda: [gr.update(interactive=True) for _ in buttons], None, buttons, **each)
        openings = [
            loaded,
            fresh.click(new_thread, None, thread, **each),
            earlier.input(lambda name: name, earlier, thread, **each),
        ]
        drawn = [ticket, chat, approval, code, about, earlier, *choices.values()]
        drawing = [
            event.then(follow, thread, drawn, trigger_mode="multiple", **each)
            for event in [*actions, *openings]
        ]
        for event in [*openings, *asked]:
            event.then(None, thread, js=TO_ADDRESS)
        for event in actions:
            event.then(None, js=TO_CHAT)
        code.change(None, js=TO_APPROVAL)
        # Otherwise an answer would be drawn over the conversation that was opened meanwhile.
        gr.on([fresh.click, earlier.input], None, cancels=drawing)
    return page


def _control(option: Mapping[str, Any]) -> Any:
    if option["choices"]:
        return gr.Dropdown([("from the file", ""), *option["choices"]], label=option["label"])
    return gr.Textbox(label=option["label"], placeholder="from the file", max_lines=1)


def _to_approve(code: str, author: str) -> str:
    warning = f"This code ({author}) has not run. It can do whatever you can do on this computer."
    return block("caption", warning) + block("source", visible(code))


def _about(files: dict[str, str]) -> str:
    model = {
        PRACTICE: "the practice model, not an LLM. Code and queries for the samples are scripted",
        RECORDED: f"recorded replies of {model_name()}, to the sample questions only",
    }.get(read_settings().model, model_name())
    graph = "Graph: Neo4j" if neo4j_address() else f"Articles: {Path(files['articles']).name}"
    names = f"Table: {Path(files['table']).name}\n{graph}"
    return block("about", f"Model: {model}.\n\n{what_leaves()}\n\n{names}")
