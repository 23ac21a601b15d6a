"""Each real integration against a loopback server. Those not installed are skipped."""

import json

import pytest
from support.dialects import DIALECTS
from support.provider import KEY, failing, in_turn, provider, use

from workshop import WorkshopError, chat_model
from workshop.models import providers

pytestmark = pytest.mark.extras


@pytest.fixture(params=DIALECTS)
def name(request):
    pytest.importorskip(providers.PROVIDERS[request.param].package)
    return request.param


async def test_a_two_turn_tool_call_is_made_recorded_and_replayed(course, name, ask, agent):
    with provider(DIALECTS[name]) as server:
        use(course, server.root, f"{name}:m", "WORKSHOP_RECORD=run.jsonl")
        assert ask() == "42"
        assert (await agent().ainvoke({"messages": ["6 * 7"]}))["messages"][-1].text == "42"
    first, second = server.seen[:2]
    assert (KEY in str(first.headers)) == (name != "ollama")
    for refused in ('"temperature"', '"stop"', '"top_p"', "lc_1"):
        assert refused not in json.dumps(second.body)
    if name in ("anthropic", "deepseek", "google_genai"):
        assert "own-fiel" in json.dumps(second.body)
    if name == "ollama":
        assert first.body["options"]["num_ctx"] >= 16384
    (course / ".env").write_text("WORKSHOP_MODEL=replay:run.jsonl")
    assert ask() == "42"


@pytest.mark.parametrize(
    ("status", "said", "requests"),
    [(401, "refused the key", 1), (404, "was not found", 1), (500, "server error", 3)],
)
def test_failures_are_one_line_and_only_we_retry(course, name, ask, waits, status, said, requests):
    with provider(failing(status, f"No luck with {KEY}")) as server:
        use(course, server.root, f"{name}:m")
        with pytest.raises(WorkshopError, match=said) as raised:
            ask()
    assert "\n" not in str(raised.value) and KEY not in str(raised.value)
    assert len(server.seen) == requests


def test_a_rate_limit_is_waited_out(course, name, ask, waits, caplog):
    with provider(in_turn(failing(429, "Slow down", retry_after="17"), DIALECTS[name])) as server:
        use(course, server.root, f"{name}:m")
        assert ask() == "42"
    assert "rate-limited" in caplog.text
    assert len(waits) == 1
    assert waits == [17] or name == "ollama"  # whose client drops the headers


def test_a_missing_extra_names_its_install_command(course, monkeypatch):
    monkeypatch.setattr(providers, "find_spec", lambda _: None)
    (course / ".env").write_text("WORKSHOP_MODEL=google_genai:m")
    with pytest.raises(WorkshopError, match="uv sync --inexact --extra gemini"):
        chat_model()


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ("WORKSHOP_MODEL=gpt", "provider:model"),
        ("WORKSHOP_MODEL=opneai:m", "no known provider"),
        ("WORKSHOP_MODEL=openai:m", "needs a key"),
        ("WORKSHOP_MODEL=openai:m\nOPENAI_API_KEY=“abc”", "OPENAI_API_KEY has a space or an odd"),
        ("WORKSHOP_MODEL=openai:m\nWORKSHOP_BASE_URL=127.0.0.1:8080", "must start with http"),
        ("WORKSHOP_MODEL=azure_openai:m\nWORKSHOP_API_KEY=k", "endpoint"),
        ("WORKSHOP_MODEL=replay:nothing.jsonl", "cannot be read"),
    ],
)
def test_bad_settings_name_the_fix(course, settings, said):
    (course / ".env").write_text(settings, encoding="utf-8")
    with pytest.raises(WorkshopError, match=said):
        chat_model()


def test_a_provider_outside_our_table_is_guarded_too(course, ask, waits, monkeypatch):
    monkeypatch.delitem(providers.PROVIDERS, "openai")
    with provider(in_turn(failing(402, "Pay up"), DIALECTS["openai"])) as server:
        use(course, server.root)
        with pytest.raises(WorkshopError, match="no credit left"):
            ask()
        assert ask() == "42"
