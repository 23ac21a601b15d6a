"""The sign-in form of a web app that has a password, its cookie, and the end of a session."""

import asyncio
import hashlib
import html
import secrets
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import parse_qs

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import request_response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from workshop.errors import WorkshopError

PATH = "/login"

_CLOSE_SOCKET = {"type": "websocket.close", "code": 1008}  # 1008 is "policy violation"
_END_RESPONSE = {"type": "http.response.body", "body": b""}

_FORM = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Sign in</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<form method="post" action="login?{query}"
  style="font: 1rem system-ui; max-width: 18rem; margin: 20vh auto; display: grid; gap: .6rem">
<label for="password">Password</label>
<input id="password" name="password" type="password" style="font: inherit" required autofocus>
<button style="font: inherit">Sign in</button><p role="alert">{problem}</p></form>"""


def form(request: HTTPConnection, problem: str = "") -> Response:
    """The address's query is carried through, so that a link to a conversation still leads there."""
    page = _FORM.format(query=html.escape(request.url.query), problem=problem)
    return HTMLResponse(page, 401 if problem else 200, {"Cache-Control": "no-store"})


def endpoint(password: str) -> ASGIApp:
    async def sign_in(request: Request) -> Response:
        [given, *_] = parse_qs((await request.body()).decode("latin-1")).get("password", [""])
        if not secrets.compare_digest(given.encode(), password.encode()):
            await asyncio.sleep(1)  # slows down guessing
            return form(request, "That is not the password.")
        response = RedirectResponse(f"./?{request.url.query}".rstrip("?"), 303)
        secure = request.url.scheme == "https"
        response.set_cookie(*_cookie(password), httponly=True, samesite="strict", secure=secure)
        return response

    return request_response(sign_in)


def while_unchanged(app: ASGIApp, read: Callable[[], str | None], password: str | None) -> ASGIApp:
    """Close a WebSocket or a streamed response at its first message after the password changes.

    The cookie is checked only when a connection opens, and a page can keep one open for days.
    """

    def has_changed() -> bool:
        try:
            return read() != password
        except WorkshopError:  # a password that the host requires was removed
            return True

    async def session(scope: Scope, receive: Receive, send: Send) -> None:
        closed = streaming = False

        async def is_open(closing: Message) -> bool:
            nonlocal closed
            if not closed and has_changed():
                closed = True
                await send(closing)
            return not closed

        async def checked_receive() -> Message:
            message = await receive()
            if message["type"] == "websocket.receive" and not await is_open(_CLOSE_SOCKET):
                return {**_CLOSE_SOCKET, "type": "websocket.disconnect"}
            return message

        async def checked_send(message: Message) -> None:
            nonlocal streaming
            streaming = streaming or message.get("more_body", False)
            if message["type"] == "websocket.send":
                await is_open(_CLOSE_SOCKET)
            elif message["type"] == "http.response.body" and streaming:
                await is_open(_END_RESPONSE)
            if not closed:
                await send(message)

        await app(scope, checked_receive, checked_send)

    return session


def is_signed_in(request: HTTPConnection, password: str) -> bool:
    name, value = _cookie(password)
    return secrets.compare_digest(request.cookies.get(name, "").encode(), value.encode())


@lru_cache(maxsize=4)
def _cookie(password: str) -> tuple[str, str]:
    """Derived from the password, so it outlasts a restart, and a new password signs everyone out.

    The name is derived too, because apps on one host share their cookies, whatever the port.
    """
    digest = hashlib.pbkdf2_hmac("sha256", password.encode(), b"workshop sign-in", 100_000).hex()
    return f"workshop_{digest[:8]}", digest[8:]
