"""A conversation: who said what, and which tools were asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from textwrap import indent

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage

from workshop.models.calls import remote_uses
from workshop.models.message_text import signature, text_of
from workshop.views import view
from workshop.views.markdown import markdown_block
from workshop.views.view import View, html_view, panel, text_block

_ROLES = {"system": ("system", view.GREY), "human": ("user", view.BLUE)}


@dataclass(frozen=True)
class Row:
    label: str
    colour: str
    text: str
    code: bool = False
    markdown: bool = False


def messages_view(messages: Sequence[BaseMessage]) -> View:
    rows = list(_rows(messages))
    width = max((len(row.label) for row in rows), default=0) + 2
    text = "\n".join(row.label.ljust(width) + indent(row.text, " " * width)[width:] for row in rows)
    return html_view(text, "".join(map(_html, rows)))


def _rows(messages: Sequence[BaseMessage]) -> Iterator[Row]:
    names: dict[str | None, str] = {}
    for message in messages:
        text = text_of(message).strip()
        if isinstance(message, AIMessage):
            names |= {call["id"]: call["name"] for call in message.tool_calls}
            source = message.response_metadata.get("model_name") or ""
            not_live = source.endswith(("practice", "scripted", "replay", ", recorded"))
            label = f"model ({source})" if not_live else "model"
            calls = [f"calls {signature(c['name'], c['args'])}" for c in message.tool_calls]
            calls += [
                f"calls {call['name']} with unreadable arguments: {call['args']}"
                for call in message.invalid_tool_calls
            ]
            if text or not calls:
                yield Row(label, view.PURPLE, text or "(an empty reply)", markdown=True)
            if calls:
                yield Row(label, view.PURPLE, "\n".join(calls), code=True)
        elif isinstance(message, ToolMessage):
            for use in remote_uses(message):
                done = f"{signature(use.tool, use.args)} → {use.result}"
                yield Row(f"↳ inside {use.agent}", view.AMBER, done, code=True)
            label = f"tool {message.name or names.get(message.tool_call_id, '')}".strip()
            colour = view.RED if message.status == "error" else view.GREEN
            yield Row(label, colour, text or "(nothing)", code=True)
        else:
            yield Row(*_ROLES.get(message.type, (message.type, view.GREY)), text or "(nothing)")


def _html(row: Row) -> str:
    label = f'<b style="flex:0 0 min(12em,30%);overflow-wrap:anywhere">{escape(row.label)}</b>'
    body = row.markdown and markdown_block(row.text) or text_block(row.text, row.code)
    return panel(row.colour, f'<div style="display:flex;gap:.6em">{label}{body}</div>')
