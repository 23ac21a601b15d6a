"""Reading a remote agent's events into one answer."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from a2a.helpers import get_data_parts
from a2a.types import Part, StreamResponse, TaskState
from pydantic import TypeAdapter, ValidationError

from support_desk.interop.parts import File, artifact_text, files_in, text_in
from workshop.models.calls import ToolUse

_TOOL_USE = TypeAdapter(ToolUse)


@dataclass
class Answer:
    """How a task ended, with its text from the artifacts, the status or a bare message."""

    state: str = "unknown"
    text: str = ""
    task_id: str = field(default="", repr=False)
    context_id: str = field(default="", repr=False)
    calls: list[ToolUse] = field(default_factory=list, repr=False)
    data: list[Any] = field(default_factory=list, repr=False)
    """The values of the data parts, which `text` also has as JSON. Every number is a float."""
    files: list[File] = field(default_factory=list, repr=False)
    """`text` has a line that names each."""


def read_answer(events: list[StreamResponse]) -> Answer:
    answer, status_text = Answer(), ""
    artifacts: dict[str, list[Sequence[Part]]] = {}  # each as the chunks in which it came
    for event in events:
        if event.HasField("message"):
            parts = event.message.parts
            data = get_data_parts(parts)
            context = event.message.context_id
            return Answer(
                "completed", text_in(parts), "", context, data=data, files=files_in(parts)
            )
        if event.HasField("artifact_update"):
            artifact = event.artifact_update.artifact
            before = artifacts.get(artifact.artifact_id, []) if event.artifact_update.append else []
            artifacts[artifact.artifact_id] = [*before, artifact.parts]
            continue
        if event.HasField("task"):
            answer.task_id, answer.context_id = event.task.id, event.task.context_id
            artifacts |= {made.artifact_id: [made.parts] for made in event.task.artifacts}
            status = event.task.status
        else:
            update = event.status_update
            answer.task_id, answer.context_id = update.task_id, update.context_id
            if "tool_use" in update.metadata:
                with suppress(ValidationError):  # another agent may use the key for its own data
                    answer.calls.append(_TOOL_USE.validate_json(str(update.metadata["tool_use"])))
            status = update.status
        answer.state = TaskState.Name(status.state).removeprefix("TASK_STATE_").lower()
        status_text = text_in(status.message.parts)
    delivered = "\n".join(map(artifact_text, artifacts.values()))
    for chunks in artifacts.values():
        answer.data += get_data_parts(list(chain(*chunks)))
        answer.files += files_in(list(chain(*chunks)))
    answer.text = (
        (delivered or status_text) if answer.state == "completed" else (status_text or delivered)
    )
    return answer
