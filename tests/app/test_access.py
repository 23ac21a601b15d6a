import httpx
import pytest
from support.processes import one_json_line, workshop

from workshop import WorkshopError, connect, script, start
from workshop.app.access import requested_binding

TOKEN = "a-made-up-token-for-tests"


@pytest.mark.parametrize(
    ("token", "host", "said"),
    [
        ("", "0.0.0.0", "Set WORKSHOP_TOKEN"),
        ("short", "192.0.2.1", "16 or more"),
        (TOKEN, "0.0.0.0", "--public-url"),
    ],
)
def test_binding_beyond_loopback_is_refused_before_any_socket_opens(monkeypatch, token, host, said):
    monkeypatch.setenv("WORKSHOP_TOKEN", token)
    monkeypatch.setattr("sys.argv", ["agent.py", "--host", host])
    with pytest.raises(WorkshopError, match=said):
        requested_binding.__wrapped__()


@pytest.mark.slow
async def test_the_demo_uses_a_remote_specialist_with_its_token(course):
    flags = ["--host", "127.0.0.1"]
    remote = await start(script("06_a2a/math_agent.py"), *flags, env={"WORKSHOP_TOKEN": TOKEN})
    for wrong in (None, "wrong"):
        with pytest.raises(WorkshopError, match="wants its bearer token"):
            await (await connect(remote.url, wrong)).ask("1 + 1")
    with pytest.raises(WorkshopError, match="token was not sent"):
        await connect(remote.url.replace("127.0.0.1", "localhost"), TOKEN)

    (course / ".env").write_text(f"WORKSHOP_TOKEN={TOKEN}\nWORKSHOP_MATH_URL={remote.url}")
    assert one_json_line(workshop("demo", "--json", "6 * 7"))["answer"] == "42"
    assert remote.log().count('"POST / HTTP/1.1" 200') == 1


async def test_mcp_over_http_survives_bad_requests():
    server = await start(script("05_mcp/math_server.py"), "--port", "0")
    headers = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
    for content, code in [(b"{", -32700), (b" " * 1_100_000, -32600), (b"{", -32700)]:
        response = httpx.post(server.url, content=content, headers=headers, trust_env=False)
        assert response.json()["error"]["code"] == code
