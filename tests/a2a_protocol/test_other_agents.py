"""What other people's agents put on their cards and in their events."""

import re

import pytest
from a2a.helpers import new_text_status_update_event
from a2a.types import Artifact, Part, StreamResponse, TaskArtifactUpdateEvent, TaskState

from workshop import agent_card
from workshop.a2a import RemoteAgent
from workshop.a2a.answer import read_answer


def tool_name(name):
    return RemoteAgent(agent_card(name, "", []), None, {}).tool_name


def test_every_card_gets_a_legal_tool_name_of_its_own():
    names = [
        "天气",
        "翻译",
        "Погода",
        "Météo",
        "Mètèo",
        "🙂",
        "🙁",
        "",
        "x" * 99,
        "x" * 98,
        "a.b/c",
    ]
    made = set(map(tool_name, names))
    assert len(made) == len(names)
    assert all(re.fullmatch(r"ask_[a-z0-9_]{0,54}_agent", name) for name in made)
    assert tool_name("Unit converter") == "ask_unit_converter_agent"


@pytest.mark.parametrize(
    "own", ["search", "[1]", '{"name": "search"}', {"name": "search"}, 3, None]
)
def test_an_agents_own_tool_use_metadata_is_ignored(own):
    update = new_text_status_update_event("t", "c", TaskState.TASK_STATE_COMPLETED, "Done.")
    update.metadata["tool_use"] = own
    answer = read_answer([StreamResponse(status_update=update)])
    assert (answer.text, answer.calls) == ("Done.", [])


def test_a_file_or_a_link_is_named_and_its_bytes_are_kept():
    chunks = [
        Part(raw=b"%P", filename="a.pdf", media_type="application/pdf"),
        Part(raw=b"DF", filename="a.pdf"),
        Part(url="https://files.example/b", filename="b.png", media_type="image/png"),
    ]
    updates = [
        TaskArtifactUpdateEvent(artifact=Artifact(parts=[part]), append=True) for part in chunks
    ]
    answer = read_answer([StreamResponse(artifact_update=update) for update in updates])
    assert answer.text == (
        "[The file a.pdf (application/pdf), 4 bytes]\n"
        "[The file b.png (image/png), at https://files.example/b]"
    )
    assert [file.content for file in answer.files] == [b"%PDF", b""]
