"""The page. Streamlit runs this script again, from the top, after every click."""

import re
from collections.abc import Callable
from functools import partial
from uuid import uuid4

import streamlit as st

from knowledge_assistant import library
from knowledge_assistant.agent.conversation import MAX_QUESTION_LENGTH, Conversation, Pending
from knowledge_assistant.agent.turns import Turn
from knowledge_assistant.labels import labels
from knowledge_assistant.services.sending import Draft, destination
from knowledge_assistant.web.turn_view import show_steps, show_turn
from workshop import WorkshopError

EXAMPLES = [
    "Can I bring my puppy to work?",
    "Why was firmware 4.2 postponed?",
    "Post to #general: Lunch is on me today.",
]


def visitors_conversation() -> Conversation:
    """The thread's id is in the address, so that a reload or a bookmark finds it again."""
    if st.sidebar.button("New conversation") or not re.fullmatch(
        "[0-9a-f]{32}", st.query_params.get("thread", "")
    ):
        st.query_params.thread = uuid4().hex
    return Conversation(st.query_params.thread)


def work(run: Callable[..., Turn]) -> None:
    """Shows the steps and the answer as they come, then draws the page again from what is saved."""
    with st.chat_message("assistant"):
        live = st.empty()

    def watch(turn: Turn, text: str) -> None:
        with live.container():
            show_steps(turn)
            st.text(text or "…")

    try:
        run(watch=watch)
    except WorkshopError as error:
        st.session_state.problem = str(error)
    st.rerun()


def ask_for_approval(conversation: Conversation, pending: Pending) -> None:
    draft = pending.draft
    with st.form(pending.id):
        st.text(f"Nothing has been sent yet. If you approve, this goes to {destination(draft)}.")
        heading = st.text_input("Channel" if draft.kind == "slack" else "Title", draft.heading)
        text = st.text_area("Text", draft.text, height="content")
        with st.container(horizontal=True):
            approved = st.form_submit_button("Approve and send", type="primary")
            rejected = st.form_submit_button("Reject")
    if approved or rejected:
        work(
            partial(
                conversation.decide, pending, Draft(draft.kind, heading, text) if approved else None
            )
        )


def chat() -> None:
    conversation = visitors_conversation()
    for label in labels():
        st.sidebar.caption(label)
    turns, pending = conversation.turns(), conversation.pending()
    question = st.chat_input("Ask about the company", max_chars=MAX_QUESTION_LENGTH)
    if not turns and library.uses_sample():
        with st.container(horizontal=True):
            question = question or next(iter([e for e in EXAMPLES if st.button(e)]), None)
    for number, turn in enumerate(turns):
        show_turn(turn, key=str(number), waiting=bool(pending) and turn is turns[-1])
    if question:
        st.chat_message("user").text(question)
        work(partial(conversation.ask, question))
    elif pending:
        ask_for_approval(conversation, pending)


st.set_page_config("Knowledge assistant", initial_sidebar_state="expanded")
st.title("Knowledge assistant", anchor=False)
try:
    chat()
except WorkshopError as error:
    st.session_state.problem = str(error)
if problem := st.session_state.pop("problem", None):
    st.container(border=True).text(f"⚠ {problem}")
