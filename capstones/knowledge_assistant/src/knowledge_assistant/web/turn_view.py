"""One turn on the page.

All that a document, a user or a model wrote goes through `st.text`. As Markdown, a planted image
would make the browser send the conversation's secrets to the image's address.
"""

from pathlib import Path

import streamlit as st

from knowledge_assistant.agent.turns import Turn
from knowledge_assistant.passages import Passage

STATES = {
    "sent": "You approved this, and it was sent.",
    "failed": "You approved this, but it was not sent.",
    "unknown": "You approved this. It may or may not have been sent.",
}


def show_turn(turn: Turn, key: str, waiting: bool) -> None:
    st.chat_message("user").text(turn.question)
    with st.chat_message("assistant"):
        show_steps(turn)
        for delivery in turn.deliveries:
            with st.container(border=True):
                st.caption(STATES[delivery.state])
                st.text(f"{delivery.draft.heading}\n{delivery.draft.text}")
        if turn.answer is not None:
            st.text(turn.answer)
            for number, passage in turn.sources.items():
                _show_source(number, passage, f"{key} {number}")
        elif not waiting and turn.undecided:
            with st.container(border=True):
                st.caption("You asked something else, so this draft was not sent.")
                st.text(f"{turn.undecided.heading}\n{turn.undecided.text}")
        elif not waiting and not turn.deliveries:
            st.caption("This turn was not finished.")


def show_steps(turn: Turn) -> None:
    if turn.calls:
        st.code("\n".join(turn.steps), language=None, wrap_lines=True)


def _show_source(number: int, passage: Passage, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        file = f" ({Path(passage.path).name})" if passage.kind == "document" else ""
        st.text(f"[{number}] {passage.title}{file}", width="stretch")
        with st.popover("Read", key=f"read {key}"):
            st.text(passage.text)
            path = Path(passage.path)
            if passage.path.startswith(("https://", "http://")):
                st.link_button("Open the page", passage.path)
            elif passage.kind == "slack":  # the export's file may hold private messages too
                st.caption("From a Slack export.")
            elif path.is_file():
                st.download_button(
                    "Open the file", path.read_bytes, path.name, key=key, on_click="ignore"
                )
            else:
                st.caption("The file has been moved or deleted.")
