"""The manager with its real MCP servers."""

import sqlite3
import statistics
from collections import Counter, defaultdict
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest
from support.provider import provider
from support.web_search import PAGE, web_search_server

from local_analyst import scripted
from local_analyst.conversation import Conversation, new_thread
from local_analyst.manager import report_in
from local_analyst.memory import job_queue
from local_analyst.paths import folder
from local_analyst.privacy import what_leaves
from local_analyst.report import REJECTED, REJECTED_TITLE, visible
from local_analyst.toolbox import open_tools
from local_analyst.transcript import bubbles
from workshop import WorkshopError, call
from workshop import scripted as scripted_model
from workshop.models import Reply, completion_response, content_of

MONTHLY, HEAT = scripted.TABLE_QUESTIONS
PAIRS, BREADTH = scripted.GRAPH_QUESTIONS


def evidence(now, kind):
    return [e["content"] for e in report_in(now.messages[-2])["evidence"] if e["kind"] == kind]


async def approved(conversation, question):
    return await conversation.decide((await conversation.ask(question)).proposal.ticket, True)


async def test_the_sample_questions(sales, listed_articles, close_pairs):
    chat = Conversation(await open_tools(), new_thread())
    assert not {"get_weather", "search_web"} & set(chat.tools)
    assert (await chat.ask("What is (3 + 5) times 12?")).messages[-1].text == "96"
    assert f"{len(sales)} rows" in (await chat.ask("Profile the table.")).messages[-1].text

    now = await approved(chat, MONTHLY)
    months = defaultdict(Counter)
    for row in sales:
        months[row["shop"]][int(row["date"][5:7])] += float(row["revenue"])
    for shop, totals in months.items():
        [(month, total)] = totals.most_common(1)
        assert f"{shop} in month {month} ({total:,.2f})" in now.messages[-1].text
    assert (folder("figures") / evidence(now, "figure")[0]).read_bytes().startswith(b"\x89PNG")
    assert "(scripted)" in str(bubbles(now.messages))

    answer = (await approved(chat, HEAT)).messages[-1].text
    for product, words in [
        ("Ice cream", "rises most with the temperature"),
        ("Soup", "falls most"),
    ]:
        rows = [row for row in sales if row["product"] == product and row["temperature_c"]]
        r = statistics.correlation(
            *([float(row[k]) for row in rows] for k in ("units", "temperature_c"))
        )
        assert f"{product} {words} (r = {r:.2f})" in answer

    now = await chat.ask(PAIRS)
    assert sorted(evidence(now, "rows")[0][1:]) == close_pairs
    assert evidence(now, "code") == [scripted.PAIRS]

    topics = defaultdict(set)
    for row in listed_articles:
        for author in row["authors"].split("; "):
            topics[author] |= set(row["topics"].split("; "))
    most = max(map(len, topics.values()))
    widest = sorted([author, most] for author in topics if len(topics[author]) == most)
    assert evidence(await chat.ask(BREADTH), "rows")[0][1:] == widest

    for question in [
        "What is the total revenue in the table?",
        "Who wrote about bees?",
        "Why?",
        PAIRS.replace("three", "two"),
    ]:
        now = await chat.ask(question)
        assert "WORKSHOP_MODEL" in now.messages[-1].text and not now.proposal


async def test_approval_uploads_and_a_restart(saved, monkeypatch):
    chat = Conversation(await open_tools(), new_thread())
    first = (await chat.ask(MONTHLY)).proposal
    assert first.code == scripted.MONTHLY_REVENUE
    now = await chat.ask(HEAT)
    second = now.proposal
    assert str(bubbles(now.messages)).count("so this code did not run") == 1
    with pytest.raises(WorkshopError, match="no longer waiting"):
        await chat.decide(first.ticket, True)
    assert "rejected" in (await chat.decide(second.ticket, False)).messages[-1].text
    assert not list(folder("figures").iterdir())

    await chat.ask("My name is Ada.")
    waiting = (await chat.ask(MONTHLY)).proposal
    chat = Conversation(await open_tools(), next(iter(job_queue().titles())))
    assert "after a restart" in (await chat.decide(waiting.ticket, True)).messages[-1].text
    assert (await chat.ask("What is my name?")).messages[-1].text == "Your name is Ada."

    with monkeypatch.context() as patch:
        patch.setenv("WORKSHOP_MODEL", "no-such-model")
        mine = saved("a;b\n1,5;x\n2,5;y\n", name="mine.csv")
        assert "mean 2," in (await chat.attach(mine)).messages[-1].text
    mine.unlink()
    with pytest.raises(WorkshopError, match="empty"):
        await chat.attach(saved(""))
    assert "mine.csv: 2 rows" in (await chat.ask("Profile the table.")).messages[-1].text
    assert "needs a real model" in (await chat.ask(MONTHLY)).messages[-1].text

    rows = "".join(f"Paper {n},Ann; Bo\n" for n in range(5))
    await chat.attach(saved(f"title,authors\n{rows}"), "articles")
    assert "Ann and Bo (5)" in (await chat.ask(PAIRS)).messages[-1].text


def stand_in(request):
    """Plays a model for the manager, the code agent and the graph agent, over real HTTP."""
    system, last = content_of(request["messages"][0]), request["messages"][-1]
    if "by writing Python" in system:
        return Reply("```python\nfinal_answer(len(df))\n```")
    if last["role"] == "tool" and "loop" not in content_of(request["messages"][1]):
        return Reply(" | ".join(content_of(m) for m in request["messages"] if m["role"] == "tool"))
    if "run_cypher" in system:
        return Reply(calls=(call("run_cypher", query="MATCH (a:Article) RETURN count(a)"),))
    calls = {
        "all": [call("analyse_table", question="Rows?", table="other.csv")] * 2
        + [call("query_graph", question="How many?")],
        "self-approval": [call("decide", ticket="x", approved=True)],
        "loop": [call("divide", a=1, b=0)],
    }
    return Reply(calls=tuple(calls[content_of(request["messages"][1])]))


def as_openai(body):
    return completion_response(body, lambda request: ("m", stand_in(request)))


def as_ollama(body):
    reply = stand_in(body)
    calls = [{"function": {"name": made.name, "arguments": made.args}} for made in reply.calls]
    message = {"role": "assistant", "content": reply.text, "tool_calls": calls}
    return httpx2.Response(200, json={"message": message, "done": True, "done_reason": "stop"})


@pytest.mark.slow
@pytest.mark.parametrize(("model", "dialect"), [("openai:m", as_openai), ("ollama:m", as_ollama)])
async def test_a_model_on_a_server(monkeypatch, sales, listed_articles, model, dialect):
    with provider(dialect) as server:
        monkeypatch.setenv("WORKSHOP_MODEL", model)
        monkeypatch.setenv("WORKSHOP_BASE_URL", server.root)
        tools = await open_tools()
        chat = Conversation(tools, new_thread())
        now = await chat.ask("all")
        for _ in range(2):
            assert now.proposal.author == f"written by {model}"
            now = await chat.decide(now.proposal.ticket, True)
        assert now.messages[-1].text.startswith(f"{len(sales)} | {len(sales)} | ")
        assert f"[[{len(listed_articles)}]]" in now.messages[-1].text

        now = await Conversation(tools, new_thread()).ask("self-approval")
        assert now.messages[-1].text == "Error: There is no tool decide."
        with pytest.raises(WorkshopError, match="kept repeating divide"):
            await Conversation(tools, new_thread()).ask("loop")
    sent = str([request.body for request in server.seen[:6]])
    assert "decide" not in sent and "ticket" not in sent
    to_manager = str(server.seen[0].body)
    assert all(column in to_manager for column in sales[0]) and ".csv" not in to_manager


@pytest.mark.slow
async def test_weather_and_web_search(monkeypatch):
    def open_meteo(_):
        address = urlsplit(weather.seen[-1].path)
        asked = parse_qs(address.query)
        if address.path == "/forecast":
            assert asked["latitude"] == ["59.9"]
            names = asked["current"][0].split(",")
            values, units = ([4.5, 0, 12], ["°C", "mm", "km/h"])
            found = {"current": values, "current_units": units}
            return httpx2.Response(
                200, json={k: dict(zip(names, v, strict=True)) for k, v in found.items()}
            )
        oslo = {"name": "Oslo", "country": "Norway", "latitude": 59.9, "longitude": 10.7}
        status = 503 if asked["name"] == ["Busy"] else 200
        return httpx2.Response(
            status, json={"results": [oslo]} if asked["name"] == ["Oslo"] else {}
        )

    with provider(open_meteo) as weather, web_search_server(monkeypatch):
        monkeypatch.setenv("ANALYST_WEATHER", "on")
        monkeypatch.setenv("ANALYST_GEOCODING_URL", f"{weather.root}/search")
        monkeypatch.setenv("ANALYST_FORECAST_URL", f"{weather.root}/forecast")
        chat = Conversation(await open_tools(), new_thread())
        for question, said in {
            "What is the weather in Oslo?": "Oslo, Norway: temperature 4.5 °C",
            'What is the weather in "x&name=Oslo"?': "knows no place",
            "What is the weather in Busy?": "answered 503",
            "Search the web for lighthouses.": PAGE["url"],
        }.items():
            assert said in (await chat.ask(question)).messages[-1].text
        assert "Open-Meteo" in what_leaves() and "Tavily" in what_leaves()


@pytest.mark.parametrize(
    ("model", "address", "stays"),
    [
        ("practice", "", True),
        ("local", "", True),
        ("ollama:qwen3:8b", "", True),
        ("openai:m", "http://localhost:8080/v1", True),
        ("ollama:qwen3:8b", "http://gpu.example:11434", False),
        ("ollama:big:120b-cloud", "", False),
        ("openai:m", "", False),
    ],
)
def test_the_page_says_what_leaves(monkeypatch, model, address, stays):
    monkeypatch.delenv("OLLAMA_HOST")
    monkeypatch.setenv("WORKSHOP_MODEL", model)
    monkeypatch.setenv("WORKSHOP_BASE_URL", address)
    assert what_leaves().startswith("Nothing") == stays


def test_a_newer_format_is_refused():
    connection = sqlite3.connect(folder() / "conversations.sqlite")
    connection.execute("PRAGMA user_version = 2")
    connection.close()
    with pytest.raises(WorkshopError, match="newer version"):
        job_queue()


def test_invisible_characters_in_code_are_spelled_out():
    assert visible("a = 1 # \u202e\rb = 'é'\n") == "a = 1 # \\u202e\\rb = 'é'\n"


@pytest.mark.parametrize(
    ("asked", "said", "shown"),
    [
        (call("divide", a=7, b=0), "The total is 1234.56.", "Error: "),
        (call("analyse_table", question=MONTHLY), "The total is 1234.56.", REJECTED),
        (call("divide", a=7, b=0), "I cannot divide 7 by that.", "I cannot divide 7"),
        (call("divide", a=7, b=3), "It is about 2.3.", "It is about 2.3."),
    ],
)
async def test_no_figure_is_shown_when_the_tools_gave_none(monkeypatch, asked, said, shown):
    model = scripted_model([asked, said])
    monkeypatch.setattr("local_analyst.conversation.chat_model", lambda: model)
    chat = Conversation(await open_tools(), new_thread())
    now = await chat.ask("Work it out from 7.")
    if now.proposal:
        now = await chat.decide(now.proposal.ticket, False)
    assert now.messages[-1].text.startswith(shown)


async def test_a_models_claim_that_code_ran_never_stands_alone(monkeypatch):
    model = scripted_model([call("analyse_table", question=MONTHLY), "I ran the code."])
    monkeypatch.setattr("local_analyst.conversation.chat_model", lambda: model)
    tools = await open_tools()
    for approved, record in [(False, REJECTED_TITLE), (True, "no longer waiting")]:
        chat = Conversation(tools, new_thread())
        ticket = (await chat.ask("Plot it.")).proposal.ticket
        if approved:  # the data server forgets the code, as at a restart
            await tools["decide"].ainvoke({"ticket": ticket, "approved": False})
        *_, before, claim = bubbles((await chat.decide(ticket, approved)).messages)
        assert "I ran the code." in claim["content"] and record in before["content"]
