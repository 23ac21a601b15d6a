"""The Host check, the bearer-token check and the request size limit of every server."""

import argparse
import ipaddress
import re
import secrets
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from workshop.app import sign_in
from workshop.errors import WorkshopError
from workshop.processes.ports import LOOPBACK
from workshop.settings import read_settings

CARD_PATH = "/.well-known/agent-card.json"
MAX_REQUEST_BYTES = 1_000_000


@dataclass(frozen=True)
class Binding:
    host: str
    port: int
    public_url: str | None
    token: str | None = field(repr=False)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def secret_for(host: str, setting: str) -> str | None:
    """The setting's value, which a server must have before others can reach it."""
    secret = read_settings().get(setting)
    if not is_loopback(host) and len(secret or "") < 16:
        raise WorkshopError(
            f"Others could reach {host or 'this'}. Set {setting} to a secret of 16 or more characters."
        )
    return secret


@cache
def requested_binding() -> Binding:
    """Where this script was asked to listen, from its command line."""
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--port", type=int, default=0, help="default: any free port")
    parser.add_argument("--host", type=ipaddress.IPv4Address, help="requires WORKSHOP_TOKEN")
    parser.add_argument("--public-url", help="the address that others use; requires WORKSHOP_TOKEN")
    asked = parser.parse_known_args()[0]
    if not 0 <= asked.port <= 65535:
        parser.error("--port takes a number up to 65535")
    if asked.public_url and not urlsplit(asked.public_url).hostname:
        parser.error("--public-url takes a whole address, such as https://agents.example")
    # Without either flag, WORKSHOP_TOKEN is only for calling other servers, so none is required.
    token = None
    for address in filter(None, [asked.host, urlsplit(asked.public_url or "").hostname]):
        token = secret_for(str(address), "WORKSHOP_TOKEN")
    if asked.host and asked.host.is_unspecified and not asked.public_url:
        raise WorkshopError(
            "Nobody can connect to 0.0.0.0. Give the real address with --public-url."
        )
    return Binding(str(asked.host or LOOPBACK), asked.port, asked.public_url, token)


def protected(
    app: ASGIApp,
    token: str | Callable[[], str | None] | None,
    *,
    hosts: Collection[str] | None = None,
    public_paths: Collection[str] = (CARD_PATH,),
    sign_in_form: bool = False,
    max_bytes: int | None = MAX_REQUEST_BYTES,
) -> ASGIApp:
    """Refuse a wrong Host, a missing token or too large a body, with a JSON-RPC error.

    `hosts` are the server's names beside loopback. Left out, a server with a token has any name.
    With `sign_in_form`, a browser can type the token in and get a cookie.
    A `token` that is a function is read for each request, and a change ends open connections.
    """
    limited = _size_limited(app, max_bytes) if max_bytes else app

    def choose(request: HTTPConnection) -> ASGIApp:
        secret = token() if callable(token) else token
        name = _host_name(request)
        # DNS rebinding: any website can point its own name at 127.0.0.1, and then call us.
        known = is_loopback(name) or (bool(secret) if hosts is None else name in hosts)
        # For an app that is mounted in another, the outer app's Host check counts.
        if not request.scope.setdefault("workshop.known_host", known):
            advice = "Give its address with --public-url" if hosts else "Set its token or password"
            return _refusal(request, 403, f"This server does not go by that name. {advice} first.")
        if sign_in_form and secret and request.scope["path"] == sign_in.PATH:
            return _size_limited(sign_in.endpoint(secret), MAX_REQUEST_BYTES)
        if request.scope["path"] in public_paths:
            return limited
        session = sign_in.while_unchanged(limited, token, secret) if callable(token) else limited
        if not secret:
            return session
        given = request.headers.get("authorization", "").encode()
        has_token = secrets.compare_digest(given, f"Bearer {secret}".encode())
        if has_token or (sign_in_form and sign_in.is_signed_in(request, secret)):
            return session
        if sign_in_form and (request.scope["type"], request.scope["path"]) == ("http", "/"):
            return sign_in.form(request)
        advice = " In a browser, reload the page to sign in." if sign_in_form else ""
        return _refusal(request, 401, f"A bearer token is needed.{advice}")

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await app(scope, receive, send)
        try:
            chosen = choose(HTTPConnection(scope))
        except WorkshopError as error:  # the token was taken out of the settings
            chosen = _refusal(HTTPConnection(scope), 503, str(error))
        await chosen(scope, receive, send)

    return guard


def _host_name(request: HTTPConnection) -> str:
    """Not from `request.url`, which gives the server's own address for a malformed header."""
    name = re.sub(r":\d+$", "", request.headers.get("host", ""))
    return name.removeprefix("[").removesuffix("]").lower()


def _size_limited(app: ASGIApp, max_bytes: int) -> ASGIApp:
    """Starlette's limit. The body is read first, as the SDKs would turn its error into their own."""

    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        async def read_first(scope: Scope, receive_limited: Receive, _send: Send) -> None:
            request = Request(scope, receive_limited)
            try:
                unread = [{"type": "http.request", "body": await request.body()}]
            except ClientDisconnect:
                return None
            except HTTPException:
                refusal = _refusal(request, 413, f"The request is over {max_bytes} bytes.")
                return await refusal(scope, receive, send)

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await app(scope, replay, send)

        inner = read_first if scope["type"] == "http" else app
        await RequestBodyLimitMiddleware(inner, max_bytes)(scope, receive, send)

    return limited


def _refusal(request: HTTPConnection, status: int, message: str) -> ASGIApp:
    if request.scope["type"] == "websocket":
        return WebSocketClose()
    error = {"code": -32600, "message": message}
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": error}, status, challenge)
