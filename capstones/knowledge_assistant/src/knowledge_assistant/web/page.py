"""The page. Streamlit runs this script again, from the top, after every click."""

import re
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from knowledge_assistant import library
from knowledge_assistant.agent.conversation import MAX_QUESTION_LENGTH, Conversation, Pending
from knowledge_assistant.agent.turns import Turn
from knowledge_assistant.labels import labels
from knowledge_assistant.samples import EXAMPLES
from knowledge_assistant.services.sending import Draft, destination
from knowledge_assistant.web import jobs
from knowledge_assistant.web.turn_view import show_steps, show_turn
from workshop import WorkshopError
from workshop.app import Job
from workshop.settings import read_settings

THREAD = re.compile("[0-9a-f]{32}")
# A text area reports its text only when it loses the focus, or at Ctrl+Enter.
SAVE_WHILE_TYPING = """<script>document.oninput = ({target}) => {
  if (!target.matches(".st-key-draft textarea")) return;
  clearTimeout(target.saving);
  const keys = new KeyboardEvent("keydown", {key: "Enter", ctrlKey: true, bubbles: true});
  target.saving = setTimeout(() => target.dispatchEvent(keys), 300);
}</script>"""


def visitors_conversation() -> Conversation:
    """The thread's id is in the address, so that a reload or a bookmark finds it again."""
    if st.sidebar.button("New conversation") or not THREAD.fullmatch(
        st.query_params.get("thread", "")
    ):
        st.query_params.thread = uuid4().hex
    return Conversation(st.query_params.thread)


def list_earlier() -> None:
    # With a password, the visitors are different people, who must not see each other's threads.
    if not read_settings().get("KNOWLEDGE_PASSWORD"):
        saved = jobs.queue().titles()
        titles = {thread: title for thread, title in saved.items() if THREAD.fullmatch(thread)}
        st.sidebar.selectbox(
            "Earlier conversations",
            titles,
            index=None,
            format_func=titles.__getitem__,
            key="earlier",
            on_change=open_earlier,
        )
        if unlisted := len(jobs.queue().titles(include_private=True)) - len(titles):
            st.sidebar.caption(
                f"{unlisted} more conversation(s) began behind a password or on the command line. "
                "`knowledge-assistant threads` lists them."
            )


def open_earlier() -> None:
    if thread := st.session_state.earlier:
        st.query_params.thread, st.session_state.earlier = thread, None


def show_progress(job: Job, queued: list[Job]) -> None:
    """Shows the steps and the answer as they come, then draws the page again from what is saved."""
    if job.text:
        st.chat_message("user").text(job.text)
    live = st.chat_message("assistant").empty()
    for later in queued:
        st.chat_message("user").text(later.text)
    while job.running:
        turn, text = job.progress or (Turn([]), "")
        with live.container():
            show_steps(turn)
            st.text(text or "…")
        time.sleep(0.1)
    st.rerun()


@st.cache_resource
def edits() -> dict[str, str]:
    """Each field of a draft as last typed. Not in the session, because a reload starts a new one."""
    return {}


def ask_for_approval(conversation: Conversation, pending: Pending) -> None:
    draft = pending.draft

    def field(widget: Callable[..., Any], label: str, first: str, **more: object) -> str:
        key = f"{label} {pending.id}"

        def save() -> None:
            edits()[key] = st.session_state[key]

        return widget(label, edits().get(key, first), key=key, on_change=save, **more)

    with st.container(border=True, key="draft"):
        st.text(f"Nothing has been sent yet. If you approve, this goes to {destination(draft)}.")
        label = "Channel" if draft.kind == "slack" else "Title"
        heading = field(st.text_input, label, draft.heading, live=True)
        text = field(st.text_area, "Text", draft.text, height="content")
        with st.container(horizontal=True):
            approved = st.button("Approve and send", f"approve {pending.id}", type="primary")
            rejected = st.button("Reject", f"reject {pending.id}")
        st.html(SAVE_WHILE_TYPING, unsafe_allow_javascript=True)
    if approved or rejected:
        edited = Draft(draft.kind, heading, text) if approved else None
        decide = partial(conversation.decide, pending, edited)
        jobs.submit(conversation.thread, decide, key=pending.id)
        st.rerun()


def chat() -> None:
    question = st.chat_input("Ask about the company", max_chars=MAX_QUESTION_LENGTH)
    conversation = visitors_conversation()

    def ask(question: str) -> None:
        jobs.submit(conversation.thread, partial(conversation.ask, question), question)

    if question:
        ask(question)
    unanswered = jobs.queue().unanswered(conversation.thread)
    running = [job for job in unanswered if job.running]
    turns, pending = conversation.turns(), conversation.pending()
    list_earlier()
    for label in labels():
        (st.sidebar if turns else st).caption(label)  # a phone hides the sidebar
    if not turns and not running and library.uses_sample():
        with st.container(horizontal=True):
            for example in EXAMPLES:
                st.button(example, on_click=ask, args=[example])
    for number, turn in enumerate(turns):
        show_turn(turn, key=str(number), waiting=bool(pending or running) and turn is turns[-1])
    for job in unanswered:
        if job.error:
            show_problem(job.error)
    if running:
        show_progress(running[0], running[1:])
    elif pending:
        ask_for_approval(conversation, pending)
    elif turns and (
        unsent := [d for d in turns[-1].deliveries if d.state in ("failed", "unknown")]
    ):
        again = partial(conversation.propose_again, unsent[-1].draft)
        st.button("Edit and try again", on_click=jobs.submit, args=[conversation.thread, again])


def show_problem(problem: str) -> None:
    st.container(border=True).text(f"⚠ {problem}")


st.set_page_config("Knowledge assistant", initial_sidebar_state="auto")
st.title("Knowledge assistant", anchor=False)
try:
    chat()
except WorkshopError as error:
    show_problem(str(error))
