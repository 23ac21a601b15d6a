"""The real client libraries, against imitations of GitHub and Slack on loopback."""

from contextlib import ExitStack
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest
from support.processes import free_port
from support.provider import in_turn, provider

from knowledge_assistant import library
from knowledge_assistant.agent.conversation import Conversation
from knowledge_assistant.services.sending import Draft, deliver, destination, send
from workshop import WorkshopError

pytestmark = pytest.mark.usefixtures("keywords_only")

TOKEN = "made-up-token"


@pytest.fixture
def service(monkeypatch):
    def start(name, *answers):
        server = stack.enter_context(provider(in_turn(*answers)))
        monkeypatch.setenv(f"KNOWLEDGE_{name}_URL", f"{server.root}/")
        monkeypatch.setenv(f"KNOWLEDGE_{name}_TOKEN", TOKEN)
        monkeypatch.setenv("KNOWLEDGE_GITHUB_REPO", "acme/bikes")
        return server

    with ExitStack() as stack:
        yield start


def reply(status=200, headers=None, **body):
    return lambda _: httpx2.Response(status, json=body, headers=headers)


def issue(number):
    url = f"https://github.example/acme/bikes/issues/{number}"
    return {
        "number": number,
        "state": "open",
        "title": "Bell rattles",
        "body": None,
        "html_url": url,
    }


def messages(text, pages=1, **channel):
    match = {"text": text, "username": "ana", "permalink": "https://slack.example/1"}
    match["channel"] = {"name": "shop", **channel}
    return reply(ok=True, messages={"matches": [match], "paging": {"pages": pages}})


def test_github_search_follows_pages_and_replaces_the_sample(service):
    def first_page(body):
        link = {"link": f'<{server.root}/search/issues?page=2>; rel="next"'}
        return reply(headers=link, items=[issue(1)], total_count=2)(body)

    server = service("GITHUB", first_page, reply(items=[issue(2)], total_count=2))
    found = library.search("issue", "bell rattles is:pr")

    assert [passage.path[-8:] for passage in found] == ["issues/1", "issues/2"]
    [query] = parse_qs(urlsplit(server.seen[0].path).query)["q"]
    assert query == 'repo:acme/bikes is:issue "bell" OR "rattles" OR "pr"'
    assert library.search("issue", "Norwegian postcodes") == []


def test_github_waits_out_a_short_rate_limit(service):
    limited = reply(403, {"retry-after": "1"}, message="You have exceeded a secondary rate limit")
    service("GITHUB", limited, reply(items=[issue(1)], total_count=1))
    assert len(library.search("issue", "bell")) == 1


def test_an_issue_is_opened_after_approval_only(service, outbox):
    server = service("GITHUB", reply(201, **issue(7)))
    chat = Conversation("t")
    chat.ask("Open an issue: Bell rattles. At any speed.")
    pending = chat.pending()
    assert (server.seen, destination(pending.draft)) == ([], "GitHub, acme/bikes")

    assert chat.decide(pending, pending.draft).answer.endswith("issues/7")
    [request] = server.seen
    assert (request.path, request.body["title"]) == ("/repos/acme/bikes/issues", "Bell rattles")
    assert outbox() == []


def test_an_issue_of_another_repository_is_left_out(service):
    other = issue(2) | {"html_url": "https://github.example/other/bikes/issues/2"}
    service("GITHUB", reply(items=[issue(1), other], total_count=2))
    assert [passage.path[-1] for passage in library.search("issue", "bell rattles")] == ["1"]


def cut_short(_):
    return httpx2.Response(200, text='{"ok": tr')


@pytest.mark.parametrize(
    ("name", "answer", "state"),
    [
        ("GITHUB", reply(422, message="Validation Failed"), "failed"),
        ("GITHUB", reply(502, message="Bad gateway"), "unknown"),
        ("GITHUB", cut_short, "unknown"),
        ("SLACK", reply(ok=False, error="channel_not_found"), "failed"),
        ("SLACK", cut_short, "unknown"),
    ],
)
def test_a_send_that_goes_wrong_keeps_the_edited_draft_and_is_not_repeated(
    service, name, answer, state
):
    server, chat = service(name, answer), Conversation("t")
    chat.ask("Open an issue: Bell." if name == "GITHUB" else "Post to #shop: Bell.")
    edited = replace(chat.pending().draft, text="Edited")
    [delivery] = chat.decide(chat.pending(), edited).deliveries
    assert (delivery.state, delivery.draft) == (state, edited)
    chat.propose_again(edited)
    assert (chat.pending().draft, len(server.seen)) == (edited, 1)


@pytest.mark.parametrize(("name", "kind"), [("GITHUB", "issue"), ("SLACK", "slack")])
def test_a_service_that_cannot_be_reached_was_surely_not_sent_to(service, monkeypatch, name, kind):
    service(name)
    monkeypatch.setenv(f"KNOWLEDGE_{name}_URL", f"http://127.0.0.1:{free_port()}/")
    assert deliver(Draft(kind, "a", "b")).state == "failed"


def test_slack_search_pages_waits_and_hides_private_messages(service):
    limited = reply(429, {"retry-after": "1"}, ok=False, error="ratelimited")
    service(
        "SLACK", messages("bell in private", 2, is_im=True), limited, messages("bell &amp; lamp", 2)
    )
    assert [passage.text for passage in library.search("slack", "bell")] == ["ana: bell & lamp"]


def test_a_slack_message_stays_text(service):
    server = service("SLACK", reply(ok=True))
    assert send(Draft("slack", "#shop", "<!channel> a & b")) == "Posted to #shop."
    assert server.seen[0].body["text"] == "&lt;!channel&gt; a &amp; b"


@pytest.mark.parametrize(
    "name, answer, said",
    [
        ("GITHUB", reply(401, message="Bad credentials"), "Check KNOWLEDGE_GITHUB_TOKEN"),
        ("GITHUB", reply(422, message="Validation Failed"), "Check KNOWLEDGE_GITHUB_REPO"),
        (
            "GITHUB",
            reply(403, {"x-ratelimit-reset": "9999999999"}, message="API rate limit exceeded"),
            "rate limit",
        ),
        ("SLACK", reply(ok=False, error="invalid_auth"), "Check KNOWLEDGE_SLACK_TOKEN"),
        ("SLACK", reply(ok=False, error="not_allowed_token_type"), "user token"),
        ("SLACK", reply(429, {"retry-after": "0"}, ok=False, error="ratelimited"), "rate limit"),
        ("SLACK", lambda _: httpx2.Response(503, text="<html>Down</html>"), "Slack said"),
    ],
)
def test_failures_name_their_cause(service, name, answer, said):
    service(name, answer)
    with pytest.raises(WorkshopError, match=said) as caught:
        library.search("slack" if name == "SLACK" else "issue", "bell")
    assert TOKEN not in str(caught.value)


def test_one_service_down_leaves_the_others(service):
    service("SLACK", reply(ok=False, error="invalid_auth"))
    turn = Conversation("t").ask("How long is probation?")
    assert "four months" in turn.answer and "invalid_auth" in turn.steps[1]
