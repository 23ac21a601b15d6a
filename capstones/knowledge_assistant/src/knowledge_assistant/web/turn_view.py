"""One turn on the page.

All that a document, a user or a model wrote goes through `st.text`. As Markdown, a planted image
would make the browser send the conversation's secrets to the image's address.
"""

from functools import partial
from pathlib import Path

import streamlit as st

from knowledge_assistant import library
from knowledge_assistant.agent.turns import Turn
from knowledge_assistant.passages import Passage
from knowledge_assistant.visible import can_hide, visible_copy
from workshop import WorkshopError


def show_turn(turn: Turn, key: str, waiting: bool) -> None:
    st.chat_message("user").text(turn.question)
    with st.chat_message("assistant"):
        show_steps(turn)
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
        for delivery in turn.deliveries:  # last, so that it corrects whatever the model claimed
            with st.container(border=True):
                st.text(delivery.record)
                st.text(f"{delivery.draft.heading}\n{delivery.draft.text}")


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
                copy = partial(_download, path)
                st.download_button("Open the file", copy, path.name, key=key, on_click="ignore")
                if can_hide(path):
                    st.caption("Anything that is hidden in the file is left out of this copy.")
            else:
                st.caption("The file has been moved or deleted.")


def _download(path: Path) -> bytes:
    if not library.is_indexed(path):  # a saved thread must not get round `forget`
        raise WorkshopError(f"{path.name} is no longer indexed.")
    return visible_copy(path)
