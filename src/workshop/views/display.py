"""`show`: the right view for whatever a lesson has in hand."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, get_args

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from langchain_core.messages import BaseMessage
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.pregel import Pregel

from workshop.errors import WorkshopError, describe, root_cause
from workshop.mcp.raw_stdio import Line
from workshop.tracing.runs import Run
from workshop.views import steps, view
from workshop.views.data import json_view, source_view, tools_view, wire_view
from workshop.views.graphs import graph_view
from workshop.views.messages import messages_view
from workshop.views.sequence import sequence_view
from workshop.views.timeline import timeline_view
from workshop.views.view import View, html_view, panel, text_block

Form = Literal["timeline", "sequence", "steps", "wire"]


def show(thing: Any, form: Form | None = None, step: int | None = None) -> None:
    """Draw messages, an agent's result, a graph, tools, a script's path, JSON or runs.

    A run has four forms. With "steps" and "wire", `step` is the one to open at.
    """
    match thing:
        case Run():
            emit(run_view(thing, form or ("steps" if thing.original else "timeline"), step))
        case [Run(), *_]:
            emit(steps.steps_view(thing, step))
        case _:
            emit(view_of(thing))


def run_view(run: Run, form: Form, step: int | None = None) -> View:
    match form:
        case "timeline":
            return timeline_view(run.root)
        case "sequence":
            return sequence_view(run.root)
        case "steps":
            return steps.steps_view([run], step)
        case "wire":
            return steps.wire_view(run, step)
    raise WorkshopError(f"A trace has no form {form!r}. Choose from {', '.join(get_args(Form))}.")


def emit(shown: View, metadata: dict[str, Any] | None = None) -> None:
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.display import publish_display_data

    if InteractiveShell.initialized():
        publish_display_data(shown._repr_mimebundle_(), metadata)
    else:
        print(shown.text)


def view_of(thing: Any) -> View:
    match thing:
        case View():
            return thing
        case BaseMessage():
            return messages_view([thing])
        case {"messages": [BaseMessage(), *_] as messages}:
            return messages_view(messages)
        case [*items] if items and all(isinstance(item, BaseMessage) for item in items):
            return messages_view(items)
        case [BaseTool(), *_]:
            return tools_view(thing)
        case [Line(), *_]:
            return wire_view(thing)
        case BaseTool():
            return json_view(convert_to_openai_tool(thing)["function"])
        case Pregel():
            return graph_view(thing)
        case Path():
            return source_view(thing)
        case Message():
            return json_view(MessageToDict(thing))
    return json_view(thing)


@contextmanager
def expect_error(*kinds: type[Exception]) -> Iterator[None]:
    """For breaking things on purpose: show the error in a line or two, and go on."""
    try:
        yield
    except Exception as error:
        if kinds and not isinstance(root_cause(error), kinds):
            raise
        title, detail = "It failed, as we meant it to:", describe(error)
    else:
        title, detail = "No error now.", "If you have just changed the cell, your change fixed it."
    html = panel(view.AMBER, f"<b>{title}</b>{text_block(detail, code=True)}")
    emit(html_view(f"{title}\n{detail}", html))
