"""A conversation as chat bubbles. Whatever a user, file or model wrote stays text."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage

from local_analyst.manager import report_in
from local_analyst.paths import folder
from local_analyst.report import REJECTED, REJECTED_TITLE, Evidence, visible
from workshop.models import signature, text_of

Bubble = dict[str, Any]

DROPPED = "You asked something else, so this code did not run"


def bubbles(
    messages: Sequence[BaseMessage], problems: Sequence[str] = (), running: Sequence[str] = ()
) -> list[Bubble]:
    """`running` has the text of each request that is under way or waits its turn."""
    # A profile is already on show as a table, so an answer that only repeats it is left out.
    profiles = {
        text_of(message) for message in messages if message.name == "profile" and report_in(message)
    }
    asked = max((n for n, message in enumerate(messages) if message.type == "human"), default=0)
    shown: list[tuple[str, Any]] = []
    for number, message in enumerate(messages):
        repeats = message.type == "ai" and text_of(message) in profiles
        if not repeats or "evidence" in message.response_metadata:
            role = "user" if message.type == "human" else "assistant"
            shown += [(role, content) for content in _contents(message)]
        if _shows_its_text(message, messages[number + 1 : number + 2]):
            shown.append(("assistant", block("step", f"→ {text_of(message)[:600]}")))
        if number < asked and (proposal := report_in(message).get("proposal")):
            dropped = Evidence("code", DROPPED, visible(proposal["code"]))
            shown.append(("assistant", _evidence(dropped)))
    shown += [("assistant", block("problem", problem)) for problem in problems]
    for number, text in enumerate(running):
        # The first may have been saved already, as the start of a turn that has no answer yet.
        saved = not number and messages and text == text_of(messages[asked])
        if text and not (saved and not _is_answer(messages[-1])):
            shown.append(("user", block("words", text)))
        if not number:
            shown.append(("assistant", block("step", "Working…")))
    return [{"role": role, "content": content} for role, content in shown]


def _shows_its_text(message: BaseMessage, following: Sequence[BaseMessage]) -> bool:
    """A plain result, or a failure or rejection that nothing else shows. The model may claim success."""
    report, text = report_in(message), text_of(message)
    titles = [item["title"] for item in report.get("evidence", [])]
    if text.startswith("Error") or (text == REJECTED and REJECTED_TITLE not in titles):
        return message.type == "tool" and text not in map(text_of, following)
    return message.type == "tool" and "evidence" not in report


def _is_answer(message: BaseMessage) -> bool:
    return isinstance(message, AIMessage) and not message.tool_calls


def _contents(message: BaseMessage) -> Iterator[Any]:
    evidence = (report_in(message) or message.response_metadata).get("evidence")
    if evidence:
        yield from (_evidence(Evidence(**item)) for item in evidence)
    elif message.type != "tool" and (text := text_of(message).strip()):
        yield block("words", text)
    if isinstance(message, AIMessage):
        yield from (block("step", signature(c["name"], c["args"])) for c in message.tool_calls)


def _evidence(item: Evidence) -> Any:
    if item.kind == "figure":
        file = folder("figures") / item.content
        if not file.is_file():
            return block("step", "This chart was deleted.")
        return {"path": str(file), "alt_text": item.title}
    title = block("caption", item.title) if item.title else ""
    if item.kind != "rows":
        return title + block("source" if item.kind == "code" else "words", item.content)
    rows = [
        "".join(f"<{tag}>{_escaped('' if cell is None else cell)}</{tag}>" for cell in row)
        for number, row in enumerate(item.content)
        for tag in ["td" if number else "th"]
    ]
    return f'{title}<div class="rows"><table><tr>{"</tr><tr>".join(rows)}</tr></table></div>'


def block(style: str, text: str) -> str:
    return f'<div class="{style}">{_escaped(text)}</div>'


def _escaped(value: object) -> str:
    # On one line, because Markdown would start again after an empty one, images and all.
    return re.sub(r"\r\n?|[\n\u2028\u2029]", "&#10;", html.escape(str(value)))
