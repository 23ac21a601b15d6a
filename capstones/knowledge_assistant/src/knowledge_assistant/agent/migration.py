"""Bringing saved conversations of format 1 up to the current format.

Format 1 kept only a thread's last 30 turns, and its passages could be private or hidden text.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, ToolMessage
from langgraph.checkpoint.sqlite import SqliteSaver

from knowledge_assistant.agent.turns import turns_in
from knowledge_assistant.passages import Passage
from knowledge_assistant.paths import SAMPLE
from knowledge_assistant.reading.documents import read_document
from knowledge_assistant.reading.slack_export import is_private_conversation, public_titles
from knowledge_assistant.search.words import keywords
from knowledge_assistant.visible import can_hide, hides_something
from workshop.notices import notice

BACKUP = "conversations-format-1.db"
WITHHELD = (
    "[Withheld: this drew on text that is private or hidden, or that its file no longer shows. "
    f"Ask again. The app's owner has the original in {BACKUP}.]"
)


def from_format_1(database: sqlite3.Connection) -> None:
    """Rewrites each thread's latest checkpoint, inside the caller's transaction."""
    # Read through a second connection, because the saver commits, which would end the transaction.
    path = Path(database.execute("PRAGMA database_list").fetchone()[2])
    with closing(sqlite3.connect(path, check_same_thread=False)) as reading:
        saver, is_visible = SqliteSaver(reading), _visibility_check()
        saver.is_setup = True  # its set-up would wait for the write lock
        changed, redacted_drafts, withheld = [], [], 0
        for (thread,) in reading.execute("SELECT DISTINCT thread_id FROM checkpoints").fetchall():
            checkpoint, messages = _whole_thread(saver, thread)
            shown = _without_hidden_text(messages, is_visible)
            withheld += shown != messages
            if messages and turns_in(shown)[-1].undecided != turns_in(messages)[-1].undecided:
                redacted_drafts.append((thread,))
            checkpoint["channel_values"]["messages"] = shown
            changed.append((*saver.serde.dumps_typed(checkpoint), thread, checkpoint["id"]))
        if withheld:
            with closing(sqlite3.connect(path.with_name(BACKUP))) as backup:
                reading.backup(backup)
            notice(
                f"In {withheld} saved conversation(s), text that may be private or hidden is now "
                f"withheld. The originals are in {path.with_name(BACKUP)}, which is never served."
            )
    database.executemany(
        "UPDATE checkpoints SET type = ?, checkpoint = ? WHERE thread_id = ? AND checkpoint_id = ?",
        changed,
    )
    # A request for approval has its own copy of the draft.
    database.executemany("DELETE FROM writes WHERE thread_id = ?", redacted_drafts)


def _whole_thread(saver: SqliteSaver, thread: str) -> tuple[Any, list[AnyMessage]]:
    """The latest checkpoint, and its messages after the dropped turns, which older ones still have."""
    saved = saver.list({"configurable": {"thread_id": thread}})  # latest first
    latest = next(saved).checkpoint
    messages = latest["channel_values"].get("messages", [])
    for older in saved:
        earlier = older.checkpoint["channel_values"].get("messages", [])
        ids = [message.id for message in earlier]
        if messages and messages[0].id in ids:
            messages = earlier[: ids.index(messages[0].id)] + messages
    return latest, messages


def _without_hidden_text(
    messages: list[AnyMessage], is_visible: Callable[[Passage], bool]
) -> list[AnyMessage]:
    """A model reads its earlier answers, so a later turn can repeat a hidden passage's words."""
    secret: set[str] = set()
    shown: list[AnyMessage] = []
    for turn in turns_in(messages):
        hidden = [passage for passage in turn.passages if not is_visible(passage)]
        secret |= _words(" ".join(passage.text for passage in hidden))
        harmless = [turn.question, *turn.outcomes]
        harmless += [passage.searchable for passage in turn.passages if passage not in hidden]
        telling = secret - _words(" ".join(harmless))
        for message in turn.messages:
            if isinstance(message, ToolMessage) and message.artifact and hidden:
                kept = [found for found in message.artifact if Passage(**found) not in hidden]
                message = message.model_copy(update={"content": WITHHELD, "artifact": kept})
            elif record := message.response_metadata.get("delivery"):
                record = record | {"draft": _redacted_values(record["draft"], telling)}
                message = message.model_copy(update={"response_metadata": {"delivery": record}})
            elif isinstance(message, AIMessage):
                message = _redacted(message, telling, bool(hidden))
            shown.append(message)
    return shown


def _redacted(message: AIMessage, telling: set[str], read_hidden: bool) -> AIMessage:
    calls = [
        call | {"args": _redacted_values(call["args"], telling)} for call in message.tool_calls
    ]
    text = str(message.text)
    text = WITHHELD if text and (read_hidden or _words(text) & telling) else text
    if (text, calls) == (message.text, message.tool_calls):
        return message
    return AIMessage(text, tool_calls=calls, id=message.id, name=message.name)


def _redacted_values(values: dict[str, Any], telling: set[str]) -> dict[str, Any]:
    return {
        name: WITHHELD if name != "kind" and _words(str(value)) & telling else value
        for name, value in values.items()
    }


def _visibility_check() -> Callable[[Passage], bool]:
    titles_in = cache(public_titles)

    @cache
    def read(path: Path) -> tuple[str, bool]:
        text = " ".join(section.searchable for section in read_document(path))
        return " ".join(text.split()), not hides_something(path)

    def is_visible(passage: Passage) -> bool:
        path = Path(passage.path)
        if passage.path.startswith(("https://", "http://")) or _is_sample(path):
            return True
        try:
            if passage.kind == "slack":
                return passage.title in titles_in(path)
            if any(map(is_private_conversation, path.parents)):
                return False
            if not can_hide(path):
                return True
            text, hides_nothing = read(path)
        except Exception:  # a file that is gone or damaged cannot show that its text was visible
            return False
        # Earlier releases laid tables out and wrote numbers differently, so only the words count.
        words = set(filter(str.isalpha, _words(passage.text)))
        same_words = hides_nothing and words <= _words(text)
        return same_words or " ".join(passage.text.split()) in text

    return is_visible


def _is_sample(path: Path) -> bool:
    """Also where the course's folder has moved since."""
    return f"/{SAMPLE.parent.name}/{SAMPLE.name}/" in path.as_posix()


def _words(text: str) -> set[str]:
    return set(keywords(text))
