import json

import pytest
from langchain_core.tools import tool
from support.processes import one_json_line, workshop
from support.provider import provider, use

from workshop import WorkshopError, chat_model, home
from workshop.models.recording import MISSES_VARIABLE, SHIPPED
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
    assert {path.stem for path in SHIPPED.iterdir()} == {*recordings.names(), *recordings.CAPSTONES}
    lines = [line for path in SHIPPED.iterdir() for line in path.read_text().splitlines()]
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
