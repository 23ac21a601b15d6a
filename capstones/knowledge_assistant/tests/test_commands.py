import json
import subprocess
from pathlib import Path

import httpx2
import pytest
from support.processes import is_up, one_json_line, running, workshop
from support.provider import provider

from knowledge_assistant import mcp_server
from workshop import home, stdio
from workshop.mcp import PersistentSession
from workshop.paths import COURSE_VARIABLE

pytestmark = pytest.mark.usefixtures("keywords_only")


def test_index_ask_and_forget(cli, tmp_path):
    (tmp_path / "pets.md").write_text("# Pets\n\nThe office tortoise is called Bolt.\x1b[2J")
    (tmp_path / "torn.pdf").write_text("torn")
    indexed = cli("index", tmp_path)
    assert (
        indexed.returncode == 0 and "torn.pdf" in indexed.stdout and "1 indexed" in indexed.stdout
    )
    assert "sample company's place" in indexed.stdout and "EOF" not in indexed.stderr

    report = one_json_line(cli("ask", "What is the tortoise called?", "--json"))
    assert "Bolt" in report["answer"]
    assert [source["path"] for source in report["sources"]] == [str(tmp_path / "pets.md")]
    printed = cli("ask", "What is the tortoise called?").stdout
    assert "Bolt" in printed and "\x1b" not in printed and "invented" not in printed
    assert cli("forget", tmp_path).stdout == "1 removed.\n"


def test_a_thread_and_its_draft_outlive_the_process(cli, outbox):
    cli("ask", "Tell me about the Wren", "--thread", "t")
    assert "an earlier question" in cli("ask", "What does it weigh?", "--thread", "t").stdout
    report = one_json_line(cli("ask", "Post to #shop: Hi", "--thread", "t", "--json"))
    assert report["draft"]["text"] == "Hi" and outbox() == []
    assert cli("decide", "t", "--approve", "--text", "Hello").returncode == 0
    assert [sent["text"] for sent in outbox()] == ["Hello"]


@pytest.mark.parametrize(
    "args, said",
    [
        (["index", "no such folder"], "There is no folder"),
        (["--host", "0.0.0.0"], "KNOWLEDGE_PASSWORD"),
    ],
)
def test_a_mistake_gets_one_line(cli, args, said):
    result = cli(*args)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1) and said in result.stderr


def test_the_address_is_given_when_the_page_is_up(command):
    with running([*command, "--json"], stdout=subprocess.PIPE) as process:
        assert is_up(json.loads(process.stdout.readline())["url"])


def test_langsmith_gets_the_run(cli, monkeypatch):
    with provider(lambda _: httpx2.Response(200, json={})) as server:
        monkeypatch.setenv("LANGSMITH_TRACING", "true")
        monkeypatch.setenv("LANGSMITH_API_KEY", "made-up")
        monkeypatch.setenv("LANGSMITH_ENDPOINT", server.root)
        assert cli("ask", "How long is probation?").returncode == 0
    assert "How long is probation?" in str([request.body for request in server.seen])


@pytest.mark.parametrize("how", ["command", "script"])
async def test_retrieval_over_mcp(command, how):
    connection = {**stdio(Path(mcp_server.__file__))}
    if how == "command":
        connection |= {"command": command[0], "args": [*command[1:], "mcp"]}
    session = PersistentSession("knowledge", connection)
    await session.open()
    result = await session.call_tool("search_company", {"query": "summer party", "where": "slack"})
    await session.close()
    found = json.loads(result.content[0].text)
    assert "3 July" in found["passages"][0]["text"] and "invented" in found["note"]


def test_the_courses_commands_know_the_lesson(tmp_path, monkeypatch):
    monkeypatch.setenv(COURSE_VARIABLE, str(tmp_path))
    lesson = tmp_path / "capstones/knowledge_assistant/lesson/knowledge_assistant.ipynb"
    assert workshop("reset", "knowledge-assistant").returncode == 0
    fresh = lesson.read_bytes()
    report = one_json_line(workshop("check", "knowledge_assistant", "--json"))
    assert [exercise["status"] for exercise in report["exercises"]] == ["todo"] * 3
    assert "return chunks" in workshop("hint", "cut", 3).stdout

    lesson.write_text("my work")
    assert "Your work is in" in workshop("reset", "knowledge_assistant").stdout
    assert lesson.read_bytes() == fresh
    assert [kept.read_text() for kept in home("backups").rglob("*.ipynb")] == ["my work"]


@pytest.mark.recordings
def test_recorded_replies_play_whatever_model_is_set(cli, monkeypatch):
    monkeypatch.setenv("WORKSHOP_MODEL", "nonsense")
    monkeypatch.delenv("KNOWLEDGE_EMBEDDINGS")  # the passage says "dogs"
    result = cli("--recorded", "ask", "Can I bring my puppy to work?", "--json")
    report = one_json_line(result)
    assert "vaccinated" in report["answer"] and report["sources"]
    assert "recorded replies of SmolLM3-3B" in result.stderr
