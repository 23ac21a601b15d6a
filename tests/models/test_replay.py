import json

import pytest
from pydantic import BaseModel
from support.processes import one_json_line, workshop
from support.provider import KEY, provider, use

from workshop import WorkshopError, chat_model

FORMAT_1 = (
    '{"format": 1, "model": "openai:m", "results": [], "text": "Grüß dich", "calls": [], '
    '"request": {"system": [], "tools": [], "user": ["Hi at 127.0.0.1:*"], "turn": 0}}\n'
)


def replaying(course):
    (course / ".env").write_text("WORKSHOP_MODEL=replay:run.jsonl")


@pytest.mark.slow
def test_a_demo_is_replayed_in_every_process_with_the_server_gone(course):
    with provider() as server:
        use(course, server.url, more="WORKSHOP_RECORD=run.jsonl")
        live = one_json_line(workshop("demo", "--json"))
    recording = (course / "run.jsonl").read_text()
    assert KEY not in recording and len(recording.split("\n")[1:]) == len(server.seen) == 8
    replaying(course)
    result = workshop("demo", "--json")
    replayed = one_json_line(result)
    assert replayed["answer"] == live["answer"]
    assert "\n2. " in replayed["calls"][-1]["result"]  # the tools ran again, so the notes grew
    assert "differs from the recording" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_format_1_plays_after_an_editor_and_a_kill(course, encoding, caplog):
    (course / "run.jsonl").write_text(FORMAT_1 + '{"format": 1, "mod', encoding, newline="\r\n")
    replaying(course)
    assert chat_model().invoke("Hi at 127.0.0.1:5123").text == "Grüß dich"
    assert "Line 2 of run.jsonl is damaged" in caplog.text
    with pytest.raises(WorkshopError, match="no recording of 'Bye'"):
        chat_model().invoke("Bye")
    with pytest.raises(WorkshopError, match=f"no recording of '{'a' * 78}… with this prompt"):
        chat_model().invoke("a" * 200)


def test_a_newer_format_is_refused(course):
    (course / "run.jsonl").write_text(json.dumps({"format": 2}))
    replaying(course)
    with pytest.raises(WorkshopError, match="newer version"):
        chat_model()


class Total(BaseModel):
    total: int


@pytest.mark.parametrize("method", ["json_schema", "function_calling"])
def test_structured_output_replays_however_it_was_recorded(course, method):
    with provider() as server:
        use(course, server.url, more="WORKSHOP_RECORD=run.jsonl")
        chat_model().with_structured_output(Total, method=method).invoke("It is 31.")
    replaying(course)
    assert chat_model().with_structured_output(Total).invoke("It is 31.") == Total(total=31)
