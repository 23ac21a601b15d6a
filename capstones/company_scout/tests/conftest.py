import asyncio
import json
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest

from company_scout.company import Company
from company_scout.facts import Fact
from company_scout.sample_web import server as sample_web
from company_scout.team import prepare, start_team
from company_scout.web.app import routes
from workshop.app import protected, serve_in_thread


@pytest.fixture
def fact():
    def make(field, value, source="a", **more):
        where = {"url": f"http://{source}.example/", "date": "2026-01-01"}
        return Fact(field=field, value=value, source=source, **{**where, **more})

    return make


@pytest.fixture
def acme():
    return lambda *facts, **more: Company("Acme Data", "http://acme.example/", list(facts), **more)


@pytest.fixture(scope="session")
def scout():
    """Starts the whole system on a folder. `edit` takes the text of team.toml, and gives another."""

    @contextmanager
    def start(folder, edit=str, token=None, scheduled=False):
        companies = sample_web.load()
        invented = serve_in_thread(lambda _: sample_web.build_app(companies))
        config = prepare(folder) / "team.toml"
        config.write_text(edit(config.read_text(encoding="utf-8")), encoding="utf-8")
        team = asyncio.run(start_team(folder, invented.url, scheduled))
        web = serve_in_thread(lambda _: protected(routes(team), token, sign_in_form=True))
        try:
            with httpx.Client(base_url=web.url, timeout=180, trust_env=False) as http:
                yield SimpleNamespace(
                    team=team,
                    catalogue=team.catalogue,
                    companies=companies,
                    url=web.url,
                    http=http,
                    chat=lambda text, **more: chat(http, text, **more),
                )
        finally:
            team.host.stop()
            web.stop()
            invented.stop()

    return start


def chat(http, text, **more):
    """The reply's fields, and the status events that came before it."""
    response = http.post("/api/chat", json={"text": text, **more}).raise_for_status()
    lines = response.text.splitlines()
    *status, reply = [json.loads(line[5:]) for line in lines if line.startswith("data:")]
    return SimpleNamespace(**reply, status=status, lines=[event["line"] for event in status])
