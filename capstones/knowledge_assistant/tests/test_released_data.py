"""What earlier releases stored. releases/make.py says how the ZIP files were made."""

import shutil
from pathlib import Path

import pytest

from knowledge_assistant import library
from knowledge_assistant.agent.conversation import Conversation
from knowledge_assistant.agent.migration import BACKUP, WITHHELD
from knowledge_assistant.paths import data_folder
from knowledge_assistant.search.indexing import read_outdated
from knowledge_assistant.web.jobs import queue

SECRETS = ["swordfish", "Zorbex", "4471", "91234"]
THREADS = ["slack", "html", "word", "excel"]


@pytest.fixture(params=["f469ff9", "f664141"], autouse=True)
def release(request, tmp_path, monkeypatch, keywords_only):
    shutil.unpack_archive(Path(__file__).with_name("releases") / f"{request.param}.zip", tmp_path)
    monkeypatch.setenv("WORKSHOP_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return request.param


def found(query):
    return [passage.text for passage in library.own_index().by_keywords(query)]


def test_an_index_loses_what_is_hidden_or_private_and_nothing_else(release):
    assert [text for secret in SECRETS for text in found(secret)] == []
    assert all(map(found, ["tortoise", "picnic", "ferry", "canteen", "boiler"]))
    if release == "f664141":  # the first that read workbooks
        assert found("Wilma") == ["Gardener | Site | Shift\nWilma | Orchard | Early"]


def test_a_file_that_is_away_is_not_quoted_until_it_can_be_checked():
    away = Path("documents/notice.html").rename("away")
    assert found("canteen Zorbex") == [] and "documents/notice.html" in library.own_index().files()
    away.rename("documents/notice.html")
    read_outdated(library.own_index())
    assert found("canteen Zorbex") == ["The canteen opens at noon."]


def test_an_index_is_read_again_by_itself_and_keeps_a_text_whose_file_is_gone():
    gone = [path for path in Path("documents").iterdir() if path.suffix in (".md", ".txt")]
    for path in gone:
        path.unlink()
    digests = {Path(path): digest for path, (digest, _) in library.own_index().files().items()}
    assert gone and {path for path in digests if len(digests[path]) != 64} == set(gone)
    assert all(map(found, ["tortoise", "picnic", "ferry", "canteen", "boiler"]))


def test_a_thread_opens_with_its_answers_and_its_waiting_draft(outbox):
    chat = Conversation("old")
    picnic, ferry, posted, _ = (turn.answer for turn in chat.turns())
    assert "Ana Li" in picnic and "Skye" in ferry and "outbox" in posted
    chat.decide(chat.pending(), chat.pending().draft)
    assert sorted(sent["text"] for sent in outbox()) == ["One.", "Two.", "Zero."]


def test_a_thread_no_longer_quotes_what_is_hidden_or_private():
    saved = str([Conversation(thread).turns() for thread in THREADS])
    assert [secret for secret in SECRETS if secret in saved] == []
    assert [turn.answer for turn in Conversation("html").turns()] == [WITHHELD] * 2
    assert b"Zorbex" in (data_folder() / BACKUP).read_bytes()
    assert "Friday" in Conversation("html").ask("When is the picnic?").answer


def test_turns_that_were_dropped_after_the_thirtieth_come_back():
    first, *others = Conversation("long").turns()
    assert "outbox" in first.answer
    assert [turn.question for turn in others] == [f"Search Slack for {n}" for n in range(1, 32)]


@pytest.mark.parametrize("had_password", [False, True])
def test_earlier_threads_are_listed_unless_they_were_behind_a_password(monkeypatch, had_password):
    with monkeypatch.context() as patch:
        patch.setenv("KNOWLEDGE_PASSWORD", "made-up" if had_password else "")
        queue()
    assert set(queue().titles()) == (set() if had_password else {"old", "long", *THREADS})
    assert queue().titles(include_private=True)["long"] == "Post to #general: Zero."
