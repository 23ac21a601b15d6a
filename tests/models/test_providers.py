"""Each real integration against a loopback server. Those not installed are skipped."""

import json
from functools import partial

import httpx2
import pytest
from langchain_core.messages import AIMessage, ToolMessage
from pydantic import create_model
from support.dialects import DIALECTS, SIGNATURE, THOUGHT, google_rate_limit
from support.provider import KEY, failing, in_turn, provider, use

from workshop import WorkshopError, chat_model
from workshop.models import providers

pytestmark = pytest.mark.extras


@pytest.fixture(params=DIALECTS)
def name(request):
    pytest.importorskip(providers.PROVIDERS[request.param].package)
    return request.param


def run_streaming(agent, text):
    """The agent's last message, when a listener makes its model stream."""
    steps = list(agent().stream({"messages": [text]}, stream_mode=["messages", "values"]))
    return steps[-1][1]["messages"][-1].text


@pytest.fixture(params=["whole", "streamed"])
def run(request, ask, agent):
    return ask if request.param == "whole" else partial(run_streaming, agent, "6 * 7")


async def test_a_two_turn_tool_call_is_made_recorded_and_replayed(course, name, run, agent):
    with provider(DIALECTS[name]) as server:
        use(course, server.root, f"{name}:m", "WORKSHOP_RECORD=run.jsonl")
        assert run() == "42"
        assert (await agent().ainvoke({"messages": ["6 * 7"]}))["messages"][-1].text == "42"
    first, second = server.seen[:2]
    assert (KEY in str(first.headers)) == (name != "ollama")
    for refused in ('"temperature"', '"stop"', '"top_p"', "lc_1"):
        assert refused not in json.dumps(second.body)
    if own_field := {"anthropic": SIGNATURE, "google_genai": SIGNATURE, "deepseek": THOUGHT}.get(
        name
    ):
        assert own_field in json.dumps(second.body)
    if name == "ollama":
        assert first.body["options"]["num_ctx"] >= 16384
    (course / ".env").write_text("WORKSHOP_MODEL=replay:run.jsonl")
    assert run() == "42"


async def test_a_call_that_the_model_did_not_write_is_accepted_and_its_result_streamed(
    course, name
):
    made_up = AIMessage("", tool_calls=[{"name": "search", "args": {}, "id": "call_1"}])
    history = ["Find it", made_up, ToolMessage("in the attic", tool_call_id="call_1")]
    with provider(DIALECTS[name]) as server:
        use(course, server.root, f"{name}:m-latest")
        chat_model().invoke(history)  # shows that the model's replies do not start mid-thought
        pieces = [chunk.text async for chunk in chat_model().astream(history) if chunk.text]
    assert pieces == ["in the", " attic"]


def test_a_truncated_reply_says_so(course, name, run, caplog):
    with provider(partial(DIALECTS[name], ending="limit")) as server:
        use(course, server.root, f"{name}:m")
        assert run() == "The answer is [truncated at the token limit]"
    assert "reached its token limit" in caplog.text


@pytest.mark.parametrize("name", sorted(DIALECTS.keys() - {"ollama"}), indirect=True)
def test_a_refusal_is_reported_and_not_sent_again(course, name, run):
    with provider(partial(DIALECTS[name], ending="refusal")) as server:
        use(course, server.root, f"{name}:m")
        with pytest.raises(WorkshopError, match="declined to answer"):
            run()
    assert len(server.seen) == 1


@pytest.mark.parametrize("setting", ["", "WORKSHOP_BASE_URL=https://api.openai.com/v1"])
def test_openai_itself_is_reached_through_the_responses_api(course, run, monkeypatch, setting):
    (course / ".env").write_text(f"WORKSHOP_MODEL=openai:gpt-5.6-luna\nOPENAI_API_KEY=k\n{setting}")
    options = providers._options
    with provider(DIALECTS["openai"]) as server:
        # Every option is the real one, except that the request stays on this machine.
        monkeypatch.setattr(
            providers, "_options", lambda *a: options(*a) | {"base_url": server.url}
        )
        assert run() == "42"
    assert {request.path for request in server.seen} == {"/v1/responses"}
    assert [request.body["store"] for request in server.seen] == [False, False]
    assert SIGNATURE in json.dumps(server.seen[1].body)  # the reasoning, which was not stored


@pytest.mark.parametrize(
    ("model", "field", "value"),
    [
        ("azure_openai:gpt-5.6-luna", "store", False),
        ("azure_openai:gpt-4.1", "store", False),
        ("google_genai:m", "store", False),
        ("openrouter:m", "provider", {"data_collection": "deny"}),
    ],
)
def test_a_provider_is_asked_not_to_store_requests(course, run, model, field, value):
    name = model.partition(":")[0]
    pytest.importorskip(providers.PROVIDERS[name].package)
    with provider(DIALECTS[name]) as server:
        use(course, server.root, model)
        assert run() == "42"
    assert [request.body[field] for request in server.seen] == [value, value]


def test_a_model_that_openrouter_has_only_on_hosts_that_store_is_explained(course, ask):
    pytest.importorskip("langchain_openrouter")
    with provider(failing(404, "No endpoints found matching your data policy")) as server:
        use(course, server.root, "openrouter:m")
        with pytest.raises(WorkshopError, match="only by hosts that store requests"):
            ask()


@pytest.mark.parametrize("ending", ["", "/", "/openai/v1/", "/openai/responses?api-version=x"])
@pytest.mark.parametrize(
    ("version", "path"),
    [
        ("", "/openai/v1/responses"),
        ("2025-04-01-preview", "/openai/responses?api-version=2025-04-01-preview"),
        ("2024-10-21", "/openai/deployments/m/chat/completions?api-version=2024-10-21"),
    ],
)
def test_azure_endpoints_as_the_portal_shows_them(course, ask, ending, version, path):
    with provider(DIALECTS["azure_openai"]) as server:
        use(course, server.root + ending, "azure_openai:m", f"OPENAI_API_VERSION={version}")
        assert ask() == "42"
    assert {request.path for request in server.seen} == {path}


def test_deepseek_fills_a_schema(course):
    pytest.importorskip("langchain_deepseek")
    schema = create_model("Pair", a=int, b=int)
    with provider(DIALECTS["deepseek"]) as server:
        use(course, server.root, "deepseek:m")
        assert chat_model().with_structured_output(schema).invoke("6, 7") == schema(a=6, b=7)


def test_geminis_wait_is_read_from_the_body(course, run, waits):
    pytest.importorskip("langchain_google_genai")
    with provider(in_turn(google_rate_limit(53), DIALECTS["google_genai"])) as server:
        use(course, server.root, "google_genai:m")
        assert run() == "42"
    assert waits == [54]


@pytest.mark.parametrize("name", ["openai", "openrouter"], indirect=True)
@pytest.mark.parametrize(("code", "said"), [(502, "server error.*is down"), (402, "no credit")])
def test_an_error_inside_a_200_is_treated_by_its_code(course, name, ask, waits, code, said):
    body = {"error": {"code": code, "message": "The model is down"}}
    with provider(lambda _: httpx2.Response(200, json=body)) as server:
        use(course, server.url, f"{name}:m")
        with pytest.raises(WorkshopError, match=said):
            ask()


def test_a_local_server_that_answers_200_at_the_wrong_path(course, run, waits):
    body = {"error": "Unexpected endpoint or method. (POST /chat/completions)"}
    with provider(lambda _: httpx2.Response(200, json=body)) as server:
        use(course, server.root)
        with pytest.raises(WorkshopError, match="needs /v1 at its end"):
            run()


@pytest.mark.parametrize(
    ("status", "said", "requests"),
    [(401, "refused the key", 1), (404, "was not found.*No luck", 1), (500, "server error", 3)],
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
