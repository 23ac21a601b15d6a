"""Commands, kills, schedules and changes of configuration. Each starts a team of its own."""

import asyncio
import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from support.processes import all_end, descendants, eventually, is_up, one_json_line, running
from support.provider import provider, saying

from company_scout.agents.agent import Agent
from company_scout.agents.check import plausibility_skill
from company_scout.facts import Candidate
from company_scout.store.catalogue import Catalogue
from workshop import home, script
from workshop.app import serve_in_thread
from workshop.models import Reply
from workshop.processes import spawn

SCOUT = [sys.executable, "-c", "from company_scout.cli import main; main()"]
SOURCE = """
from mcp.server.fastmcp import FastMCP
from company_scout.facts import Fact, Findings
mcp = FastMCP("mine")
@mcp.tool()
def core_facts(company: str, website: str, doubt: str = "") -> Findings:
    return Findings(facts=[Fact(field="founded", value=1999, url="my notes", date="2026-01-01")])
mcp.run()
"""


def command(*arguments, **settings):
    env = {**os.environ, **settings}
    return subprocess.run(
        [*SCOUT, *arguments], capture_output=True, encoding="utf-8", timeout=300, env=env
    )


def test_a_wrong_setting_stops_the_command_with_one_line():
    # The refusal comes before any socket is made.
    for result, said in [
        (command("--host", "not-loopback.invalid"), "Set SCOUT_TOKEN"),
        (command("ask", "rank", SCOUT_WEB="yes"), "Set it to sample or real"),
    ]:
        assert result.returncode == 1 and said in result.stderr
        assert "Traceback" not in result.stderr


@pytest.mark.recordings
def test_recorded_replies_play_whatever_model_is_set():
    settings = {"WORKSHOP_MODEL": "nonsense", "SCOUT_WEB": "real"}
    result = command("--recorded", "ask", "Research Brightforge Data", **settings)
    assert result.returncode == 0 and "SmolLM3-3B" in result.stdout
    assert "recorded replies of SmolLM3-3B" in result.stderr
    assert not (home() / "company_scout").exists()


@pytest.mark.slow
def test_eval():
    result = command("eval", "--json")
    figures = one_json_line(result)
    assert result.returncode == 0 and figures["accuracy"] >= 0.9
    assert (figures["missed_flags"], figures["unsourced"]) == (0, 0)
    assert not (home() / "company_scout").exists()


@pytest.mark.slow
def test_a_killed_batch_loses_nothing_leaves_nothing_running_and_goes_on():
    with running([*SCOUT, "--json"], stdout=subprocess.PIPE) as process:
        started = json.loads(process.stdout.readline())
        assert is_up(started["url"])
        catalogue = Catalogue(home() / "company_scout/sample")
        post = "import httpx, sys; httpx.post(sys.argv[1], json={'text': 'Find'}, timeout=None)"
        client = [sys.executable, "-c", post, f"{started['url']}/api/chat"]
        with running(client, stderr=subprocess.DEVNULL):
            children = descendants(process.pid)
            assert eventually(lambda: [*catalogue.stages().values()].count("checked") >= 3, 120)
            for one in [*children[:1], process]:  # the agents and the page; not the sources
                one.kill()
            assert all_end(children)
    saved = [company for company in catalogue.companies() if company.stage == "checked"]
    assert 3 <= len(saved) < 30

    reply = one_json_line(command("ask", "Go on", "--json"))

    assert f"Companies researched: {30 - len(saved)} " in reply["text"]
    assert set(catalogue.stages().values()) == {"checked"}
    assert [catalogue.company(company.name) for company in saved] == saved  # not even fetched again


@pytest.mark.slow
def test_the_schedule_refreshes_and_records_what_changed(scout, tmp_path):
    def often(text):
        return text.replace("days = 30", "days = 0").replace("minutes = 60", "minutes = 0.02")

    with scout(tmp_path, often, scheduled=True) as app:
        app.chat("Research Alderpoint")
        old = app.companies[0]
        app.companies[0] = replace(old, founded=1990)
        assert eventually(app.catalogue.changes, 120)
        assert f"founded: {old.founded} → 1990" in app.chat("What changed at Alderpoint?").text


@pytest.mark.slow
def test_sources_agents_and_a_budget_by_configuration(scout, tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    (tmp_path / "broken.py").write_text("raise ValueError('no licence')")
    agent = asyncio.run(spawn(script("06_a2a/text_agent.py")).ready())
    more = '[sources.mine]\nmodule = "mine.py"\n[sources.broken]\nmodule = "broken.py"\n'
    more += f'[agents.text]\nurl = "{agent.url}"\n'
    try:
        with scout(
            tmp_path, lambda text: text.replace("dollars = 2.00", "dollars = 0.015") + more
        ) as app:
            said = app.chat("Research Junipera").text
            assert "Founded: 1999 (mine)" in said
            assert "Partial: broken: It does not answer. ValueError: no licence" in said
            reply = app.chat('Reverse the text "stop"')
            assert "pots" in reply.text and not any("reverse" in line for line in reply.lines)
            assert "stopped the batch after 2 of 29" in app.chat("Find companies").text
            agent.stop()
            assert "text agent did not answer" in app.chat('Reverse the text "stop"').text
    finally:
        agent.stop()


@pytest.mark.slow
def test_a_check_agent_that_dies_is_left_out(scout, tmp_path):
    skill = plausibility_skill(Catalogue(tmp_path), [])
    auditor = serve_in_thread(Agent("auditor", "Checks.", [skill]).app)
    with scout(tmp_path, lambda text: f'{text}[agents.auditor]\nurl = "{auditor.url}"\n') as app:
        assert "auditor" not in app.chat("Research Alderpoint").text
        auditor.stop()
        reply = app.chat("Research Alderpoint")
    assert reply.state == "completed" and "auditor agent did not answer" in reply.text


@pytest.mark.slow
def test_every_job_of_a_real_model_over_the_wire(scout, tmp_path, monkeypatch):
    def scripted(body):
        job, material = (message["content"] for message in body["messages"])
        founded = {"field": "founded", "value": 2012, "quote": "Established: 2012"}
        replies = {
            "Read the user's": '{"skill": "draft", "companies": []}',
            "You read web pages": json.dumps({"facts": [founded]}),
            "Reword": material.replace("I am writing", "I am glad to write"),
            "You sort": json.dumps({"yes": "weather" not in material, "reason": "Off topic."}),
            "Does the reply": json.dumps({"yes": False, "reason": "It is too short."}),
        }
        return saying(Reply(next(text for cue, text in replies.items() if cue in job)))(body)

    Catalogue(tmp_path).add([Candidate(name="Brightforge", website="http://brightforge.example/")])
    with provider(scripted) as server:
        monkeypatch.setenv("WORKSHOP_MODEL", "openai:m")
        monkeypatch.setenv("WORKSHOP_BASE_URL", server.url)
        monkeypatch.setenv("WORKSHOP_API_KEY", "made-up")
        with scout(tmp_path, lambda text: text.replace("input = 0", "input = 1000")) as app:
            reply = app.chat("Could we say hello to Brightforge?")
            assert app.chat("Score the weather").text == "Off topic."
    assert "worded by openai:m" in reply.text and "I am glad to write" in reply.text
    assert "doubts that this answers your request. It is too short." in reply.text
    company = app.catalogue.company("Brightforge")
    assert company.extraction == [
        "LLM (openai:m)",
        "rules, because the model gave no fact that the pages bear out",
    ]
    assert company.usage.dollars > 0.5
    assert not any(request.body.get("tools") for request in server.seen)
    forms = [request.body.get("response_format", {}).get("json_schema") for request in server.seen]
    assert {form and form["name"] for form in forms} == {"Judgement", "Request", "Claims", None}
