import json
from pathlib import Path

import pytest
from langchain_core.tools import tool
from support.processes import one_json_line, workshop
from support.provider import provider, use

from workshop import WorkshopError, chat_model, home
from workshop.models import MalformedToolCall, Reply, completion_response
from workshop.models.recording import MISSES_VARIABLE, shipped_files
from workshop.paths import capstone_names
from workshop.system import recordings


@pytest.mark.recordings
@pytest.mark.parametrize("name", recordings.names())
def test_the_recording_still_fits(name):
    assert not recordings.is_stale(name), f"Run: WORKSHOP_MODEL=local workshop record {name}"


@pytest.mark.recordings
def test_the_recorded_demo_runs_real_tools_and_leaves_the_learners_notes_alone(course):
    (course / ".env").write_text("WORKSHOP_MODEL=nonsense")
    result = workshop("demo", "--recorded", "--json")
    report = one_json_line(result)
    assert "SmolLM3-3B" in report["model"] and "Note:" not in result.stderr
    results = {call["tool"]: call["result"] for call in report["calls"]}
    assert (results["reverse"], results["multiply"]) == ("hparggnal", "60")
    assert "hparggnal" in results["list_notes"] and "60" in results["list_notes"]
    assert not (home() / "notes.db").exists()


def test_every_shipped_reply_names_its_model():
    assert set(shipped_files()) == {*recordings.names(), *capstone_names()}
    lines = [line for path in shipped_files().values() for line in path.read_text().splitlines()]
    assert {json.loads(line)["model"] for line in lines} == {"local:SmolLM3-3B"}


def test_a_reworded_tool_description_is_stale_but_still_plays(course, monkeypatch):
    def ask(description):
        double = tool("double", description=description)(lambda number: 2 * number)
        return chat_model().bind_tools([double]).invoke("Double 4.").tool_calls[0]["name"]

    with provider() as server:
        use(course, server.url, more="WORKSHOP_RECORD=run.jsonl")
        ask("Double a number.")
    (course / ".env").write_text("WORKSHOP_MODEL=replay:run.jsonl")
    assert ask("Doubles it.") == "double"
    monkeypatch.setenv(MISSES_VARIABLE, str(misses := course / "misses"))
    assert ask("Double a number.") == "double" and not misses.exists()
    with pytest.raises(WorkshopError, match="no recording"):
        ask("Doubles it.")
    assert misses.exists()


def test_a_call_printed_as_text_fails_in_a_replay_as_it_did_live(course):
    printed = Reply('<tools>{"name": "double", "arguments": {"number": 4}}</tools>')
    double = tool("double", description="Double a number.")(lambda number: 2 * number)

    def ask():
        with pytest.raises(MalformedToolCall, match="printed its tool call as text"):
            chat_model().bind_tools([double]).invoke("Double 4.")

    with provider(lambda body: completion_response(body, lambda _: ("m", printed))) as server:
        use(course, server.url, more="WORKSHOP_RECORD=run.jsonl")
        ask()
    (course / ".env").write_text("WORKSHOP_MODEL=replay:run.jsonl")
    ask()


def test_a_new_recording_that_does_not_play_back_is_not_kept(tmp_path, monkeypatch):
    def run(name, settings):
        if draft := settings.get("WORKSHOP_RECORD"):
            Path(draft).write_text("new")
        return [] if draft else ["no recording of that"]

    monkeypatch.setattr(recordings, "_file", lambda name: tmp_path / f"{name}.jsonl")
    monkeypatch.setattr(recordings, "_run", run)
    (tmp_path / "demo.jsonl").write_text("old")
    with pytest.raises(WorkshopError, match="does not play back"):
        recordings.record("demo", "local")
    assert (tmp_path / "demo.jsonl").read_text() == "old"
