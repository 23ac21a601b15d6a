import json
import sqlite3
from contextlib import closing

import pytest
from support.provider import provider, saying, use

from workshop import chat_model, home
from workshop.app import run_cases
from workshop.models import Reply

FORMAT_1 = """
CREATE TABLE results (name TEXT PRIMARY KEY, result TEXT NOT NULL);
INSERT INTO "results" VALUES('a','{"right": true, "seconds": 0}');
PRAGMA user_version = 1;
"""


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


def test_format_1_opens_and_is_replaced_only_by_a_fresh_runs_first_result(course, monkeypatch):
    def fail():
        raise OSError

    monkeypatch.setenv("WORKSHOP_RECORD", "")
    with closing(sqlite3.connect(home("measurements/old/practice") / "results.sqlite")) as db:
        db.executescript(FORMAT_1)
    with pytest.raises(OSError):
        run_cases("old", {"a": fail}, resume=False)
    assert run_cases("old", {"a": fail}) == {"a": {"right": True, "seconds": 0}}

    assert run_cases("old", {"b": lambda: {"run": 2}}, resume=False)["b"]["run"] == 2
    results = run_cases("old", {"a": lambda: {"run": 3}, "b": fail})
    assert [result["run"] for result in results.values()] == [3, 2]
