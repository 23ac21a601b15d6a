import httpx
import pytest
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.testclient import TestClient, WebSocketDisconnect
from starlette.websockets import WebSocket
from support.processes import free_port, one_json_line, workshop

from workshop import WorkshopError, connect, script, start
from workshop.app.access import protected, requested_binding

TOKEN = "a-made-up-token-for-tests"


@pytest.mark.parametrize(
    ("token", "flags", "said"),
    [
        ("", "--host 0.0.0.0", "Set WORKSHOP_TOKEN"),
        ("short", "--host 192.0.2.1", "16 or more"),
        ("", "--public-url https://agent.example", "Set WORKSHOP_TOKEN"),
        ("", "--host 127.0.0.1 --public-url https://agent.example", "Set WORKSHOP_TOKEN"),
        (TOKEN, "--host 0.0.0.0", "--public-url"),
    ],
)
def test_binding_beyond_loopback_is_refused_before_any_socket_opens(
    monkeypatch, token, flags, said
):
    monkeypatch.setenv("WORKSHOP_TOKEN", token)
    monkeypatch.setattr("sys.argv", ["agent.py", *flags.split()])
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


@pytest.mark.processes
async def test_mcp_over_http_survives_bad_requests():
    server = await start(script("05_mcp/math_server.py"), "--port", "0")
    headers = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
    for content, code in [(b"{", -32700), (b" " * 1_100_000, -32600), (b"{", -32700)]:
        response = httpx.post(server.url, content=content, headers=headers, trust_env=False)
        assert response.json()["error"]["code"] == code


@pytest.mark.slow
@pytest.mark.parametrize(
    ("server", "path"), [("06_a2a/math_agent.py", "/"), ("05_mcp/math_server.py", "/mcp")]
)
async def test_behind_a_proxy_a_server_checks_the_token_and_the_name(server, path):
    flags = ["--port", port := str(free_port()), "--public-url", "https://agent.example"]
    await start(script(server), *flags, env={"WORKSHOP_TOKEN": TOKEN})
    client = {"protocolVersion": "2025-11-25", "capabilities": {}}
    client["clientInfo"] = {"name": "test", "version": "1"}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}
    for host, token, status in [
        ("agent.example", "wrong", 401),
        ("other.example", TOKEN, 403),
        ("agent.example", TOKEN, 200),
    ]:
        headers = {"host": host, "authorization": f"Bearer {token}"}
        headers["accept"] = "application/json, text/event-stream"
        url = f"http://127.0.0.1:{port}{path}"
        assert httpx.post(url, json=request, headers=headers, trust_env=False).status_code == status


async def echo(scope, receive, send):
    if scope["type"] == "websocket":
        return await send({"type": "websocket.accept"})
    await Response(b"app" + await Request(scope, receive).body())(scope, receive, send)


def visitor(token=None, **options):
    return TestClient(protected(echo, token, **options), "http://localhost")


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example:80", "a b.example", ""])
def test_without_a_token_only_loopback_names_are_served(host):
    assert visitor().get("/", headers={"host": host}).status_code == 403
    for own in ("127.0.0.1:8000", "LOCALHOST", "[::1]:8000"):
        assert visitor().get("/", headers={"host": own}).text == "app"


@pytest.mark.parametrize("declared", [True, False])
def test_the_size_limit_with_or_without_a_content_length(declared):
    def post(body):
        return visitor(max_bytes=4).post("/", content=body if declared else iter([body]))

    assert post(b"1234").text == "app1234"
    assert (post(b"12345").status_code, post(b"12345").json()["error"]["code"]) == (413, -32600)


def test_signing_in_and_a_password_that_changes_while_the_app_runs():
    passwords = [None]
    browser = visitor(lambda: passwords[-1], sign_in_form=True, public_paths=["/health"])
    assert browser.get("/").text == "app"
    passwords.append("pässword")
    assert 'action="login?thread=1&amp;a=2"' in browser.get("/?thread=1&a=2").text
    assert [browser.get(path).status_code for path in ("/data", "/health")] == [401, 200]
    with pytest.raises(WebSocketDisconnect), browser.websocket_connect("ws://localhost/stream"):
        pass
    assert browser.post("/login", data={"password": "wrong"}).status_code == 401
    entered = browser.post("/login?thread=1", data={"password": "pässword"})
    assert (entered.text, entered.url) == ("app", "http://localhost/?thread=1")
    assert browser.get("/data").text == "app"
    passwords.append("another")
    assert browser.get("/data").status_code == 401


CHANGES = pytest.mark.parametrize(("old", "new"), [(None, "set"), ("one", "two"), ("one", None)])


@CHANGES
def test_a_changed_password_closes_an_open_websocket_before_the_app_hears_more(old, new):
    passwords, heard = [old], []

    async def chat(scope, receive, send):
        socket = WebSocket(scope, receive, send)
        await socket.accept()
        async for text in socket.iter_text():
            heard.append(text)
            await socket.send_text(text)

    client = TestClient(protected(chat, lambda: passwords[-1]))
    headers = {"authorization": f"Bearer {old}"}
    with client.websocket_connect("ws://localhost/", headers=headers) as socket:
        socket.send_text("before")
        assert socket.receive_text() == "before"
        passwords.append(new)
        socket.send_text("after")
        with pytest.raises(WebSocketDisconnect):
            socket.receive_text()
    assert heard == ["before"]


@CHANGES
def test_a_changed_password_ends_a_streamed_response(old, new):
    passwords = [old]

    async def events():
        yield "before"
        passwords.append(new)
        yield "after"

    client = TestClient(protected(StreamingResponse(events()), lambda: passwords[-1]))
    response = client.get("http://localhost/", headers={"authorization": f"Bearer {old}"})
    assert response.text == "before"
