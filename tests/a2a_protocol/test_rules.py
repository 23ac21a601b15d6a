"""A2A 1.0's rules for a JSON-RPC server, checked on the wire with no A2A library."""

import asyncio
import json
import re
from pathlib import Path
from uuid import uuid4

import httpx
import pytest

from workshop import start

pytestmark = pytest.mark.xdist_group("a2a_rules")


@pytest.fixture(scope="module")
def http():
    server = asyncio.run(start(Path(__file__).parents[1] / "support/odd_agent.py"))
    headers = {"A2A-Version": "1.0"}
    with httpx.Client(base_url=server.url, headers=headers, timeout=60, trust_env=False) as client:
        yield client
    server.stop()


def envelope(method, **params):
    return {"jsonrpc": "2.0", "id": "r1", "method": method, "params": params}


def rpc(http, method, **params):
    reply = http.post("/", json=envelope(method, **params)).json()
    assert (reply["jsonrpc"], reply["id"]) == ("2.0", "r1")
    return reply["result"] if "result" in reply else reply["error"]["code"]


def message(text="My name is Ada", **fields):
    return {"messageId": str(uuid4()), "role": "ROLE_USER", "parts": [{"text": text}], **fields}


def events(response):
    assert response.headers["content-type"].startswith("text/event-stream")
    return (
        json.loads(line[5:])["result"] for line in response.iter_lines() if line.startswith("data:")
    )


def test_the_card_has_every_required_field(http):
    card = http.get("/.well-known/agent-card.json").json()
    required = "name description version capabilities defaultInputModes defaultOutputModes skills"
    assert all(card[name] for name in required.split())
    assert all(card["skills"][0][name] for name in ("id", "name", "description", "tags"))
    assert card["supportedInterfaces"][0] == {
        "url": str(http.base_url),
        "protocolBinding": "JSONRPC",
        "protocolVersion": "1.0",
    }


def test_a_client_of_version_0_3_is_answered_in_its_own_terms(http):
    card = http.get("/.well-known/agent-card.json").json()
    assert (card["protocolVersion"][:3], card["preferredTransport"]) == ("0.3", "JSONRPC")
    old = message(kind="message", role="user", parts=[{"kind": "text", "text": "ask"}])
    reply = httpx.post(card["url"], json=envelope("message/send", message=old), trust_env=False)
    task = reply.json()["result"]
    assert (task["kind"], task["status"]["state"]) == ("task", "input-required")
    assert task["status"]["message"]["parts"] == [{"kind": "text", "text": "Which one?"}]


def test_a_blocking_send_ends_in_a_final_state_that_is_final(http):
    task = rpc(http, "SendMessage", message=message(), somethingNew=1)["task"]
    assert task["status"]["state"] == "TASK_STATE_COMPLETED" and task["contextId"]
    assert re.fullmatch(r"[\d-]{10}T[\d:.]+Z", task["status"]["timestamp"])
    assert task["artifacts"][0]["artifactId"] and task["artifacts"][0]["parts"]
    assert rpc(http, "GetTask", id=task["id"])["artifacts"] == task["artifacts"]
    assert not rpc(http, "GetTask", id=task["id"], historyLength=0).get("history")
    assert rpc(http, "CancelTask", id=task["id"]) == -32002
    assert rpc(http, "SendMessage", message=message(taskId=task["id"])) == -32004
    assert rpc(http, "SubscribeToTask", id=task["id"]) == -32004


def test_a_stream_opens_with_the_task_and_closes_at_its_end(http):
    with http.stream(
        "POST", "/", json=envelope("SendStreamingMessage", message=message())
    ) as reply:
        seen = list(events(reply))
    assert [next(iter(event)) for event in seen] == [
        "task",
        "statusUpdate",
        "artifactUpdate",
        "statusUpdate",
    ]
    assert seen[-1]["statusUpdate"]["status"]["state"] == "TASK_STATE_COMPLETED"


def test_return_at_once_subscribe_and_cancel(http):
    now = {"returnImmediately": True}
    task = rpc(http, "SendMessage", message=message("sleep"), configuration=now)["task"]
    with http.stream("POST", "/", json=envelope("SubscribeToTask", id=task["id"])) as reply:
        following = events(reply)
        assert next(following)["task"]["id"] == task["id"]
        assert rpc(http, "CancelTask", id=task["id"])["status"]["state"] == "TASK_STATE_CANCELED"
        assert list(following)[-1]["statusUpdate"]["status"]["state"] == "TASK_STATE_CANCELED"


def test_a_paused_task_keeps_its_context(http):
    task = rpc(http, "SendMessage", message=message("ask"))["task"]
    assert task["status"]["state"] == "TASK_STATE_INPUT_REQUIRED"
    assert rpc(http, "SendMessage", message=message(taskId=task["id"], contextId="other")) == -32602
    ended = rpc(http, "SendMessage", message=message("red", taskId=task["id"]))["task"]
    assert (ended["id"], ended["contextId"]) == (task["id"], task["contextId"])


def test_tasks_are_listed_newest_first_in_pages_without_artifacts(http):
    context = str(uuid4())
    ids = [rpc(http, "SendMessage", message=message(contextId=context))["task"]["id"] for _ in "ab"]
    first = rpc(http, "ListTasks", contextId=context, pageSize=1)
    last = rpc(http, "ListTasks", contextId=context, pageSize=1, pageToken=first["nextPageToken"])
    assert [page["tasks"][0]["id"] for page in (last, first)] == ids
    assert last["nextPageToken"] == "" and "artifacts" not in first["tasks"][0]


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("GetTask", {"id": "none"}, -32001),
        ("CancelTask", {"id": "none"}, -32001),
        ("SendMessage", {"message": message(taskId="none")}, -32001),
        ("SendMessage", {}, -32602),
        ("SendMessage", {"message": {"role": "ROLE_USER", "parts": []}}, -32602),
        (
            "SendMessage",
            {"message": message(parts=[{"raw": "AA==", "mediaType": "image/png"}])},
            -32005,
        ),
        ("CreateTaskPushNotificationConfig", {"taskId": "none", "url": "http://127.0.0.1"}, -32003),
        ("GetTaskPushNotificationConfig", {"taskId": "none", "id": "a"}, -32003),
        ("ListTaskPushNotificationConfigs", {"taskId": "none"}, -32003),
        ("DeleteTaskPushNotificationConfig", {"taskId": "none", "id": "a"}, -32003),
        ("GetExtendedAgentCard", {}, -32004),
        ("Dance", {}, -32601),
    ],
    ids=lambda value: "" if isinstance(value, dict) else value,
)
def test_each_error_has_its_code(http, method, params, code):
    assert rpc(http, method, **params) == code


@pytest.mark.parametrize(
    ("content", "version", "code"),
    [
        (b"{", "1.0", -32700),
        (b"\xff\xfe\xfd", "1.0", -32700),
        (b"[" * 100_000, "1.0", -32700),
        (b'{"id": 1}', "1.0", -32600),
        (b" " * 1_100_000, "1.0", -32600),
        (json.dumps(envelope("GetTask", id="x")).encode(), "9.0", -32009),
    ],
    ids=["cut", "bytes", "deep", "no method", "oversized", "version"],
)
def test_a_bad_request_gets_its_error_and_the_server_lives_on(http, content, version, code):
    headers = {"content-type": "application/json", "A2A-Version": version}
    assert http.post("/", content=content, headers=headers).json()["error"]["code"] == code
    assert "task" in rpc(http, "SendMessage", message=message())
