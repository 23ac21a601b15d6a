"""One turn on the page.

What a document or a user wrote goes through `st.text`, and a model's Markdown gets no images, links
or HTML. A planted image would make the browser send the conversation's secrets to its address.
"""

from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

import streamlit as st
from markdown_it import MarkdownIt

from knowledge_assistant import library
from knowledge_assistant.agent.stand_in import uses_stand_in
from knowledge_assistant.agent.turns import Turn
from knowledge_assistant.passages import Passage
from knowledge_assistant.reading.documents import read_document
from knowledge_assistant.visible import hides_something
from workshop import WorkshopError

_FORMATTING = ["backticks", "emphasis", "escape", "fence", "heading", "list", "newline", "table"]
_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(_FORMATTING)


def show_turn(turn: Turn, key: str, waiting: bool) -> None:
    st.chat_message("user").text(turn.question)
    with st.chat_message("assistant"):
        show_steps(turn)
        if turn.answer is not None:
            if uses_stand_in() or not turn.answer.strip():  # a quotation stays as it was written
                st.text(turn.answer)
            else:
                st.html(_MARKDOWN.render(turn.answer))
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
                _offer_download(path, key)
            else:
                st.caption("The file has been moved or deleted.")


def _offer_download(path: Path, key: str) -> None:
    whole = _can_hand_out(path, path.stat().st_mtime_ns)
    label, name = ("Open the file", path.name) if whole else ("Open its text", f"{path.name}.txt")
    st.download_button(label, partial(download, path), name, key=key, on_click="ignore")
    if not whole:
        st.caption("The file has hidden content, so only its visible text is handed out.")


@lru_cache
def _can_hand_out(path: Path, _changed: int) -> bool:
    with suppress(Exception):  # a file that cannot be read cannot show that it hides nothing
        return not hides_something(path)
    return False


def download(path: Path) -> bytes:
    if not library.is_indexed(path):  # a saved thread must not get round `forget`
        raise WorkshopError(f"{path.name} is no longer indexed.")
    if not hides_something(path):
        return path.read_bytes()
    return "\n\n".join(one.searchable for one in read_document(path) if one.text).encode()
