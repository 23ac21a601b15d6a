import json

import pytest
from support.provider import provider, saying, use

from workshop import chat_model, home
from workshop.app import run_cases
from workshop.models import Reply


def test_an_interrupted_run_keeps_its_results_and_replies_and_goes_on(course, monkeypatch):
    def ask():
        return {"answer": str(chat_model().invoke("Hello?").text)}

    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setenv("WORKSHOP_RECORD", "")  # so that it is put back afterwards
    with provider(saying(Reply("Hi."))) as server:
        use(course, server.url)
        with pytest.raises(KeyboardInterrupt):
            run_cases("greeting", {"first": ask, "second": interrupt})
        results = run_cases("greeting", {"first": interrupt, "second": ask})
    assert [result["answer"] for result in results.values()] == ["Hi.", "Hi."]
    recorded = (home("measurements/greeting/openai_m") / "replies.jsonl").read_text().strip()
    assert [json.loads(line)["text"] for line in recorded.splitlines()] == ["Hi.", "Hi."]
