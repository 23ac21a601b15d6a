"""Bearer-token check and request size limit."""

import argparse
import ipaddress
import secrets
from dataclasses import dataclass, field
from functools import cache

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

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
    parser.add_argument("--host", type=ipaddress.IPv4Address, help="asks for WORKSHOP_TOKEN")
    parser.add_argument("--public-url", help="the address at which others reach this server")
    asked = parser.parse_known_args()[0]
    if not 0 <= asked.port <= 65535:
        parser.error("--port takes a number up to 65535")
    # Without --host the token is ignored: it is meant for some other machine's server.
    token = secret_for(str(asked.host), "WORKSHOP_TOKEN") if asked.host else None
    if asked.host and asked.host.is_unspecified and not asked.public_url:
        raise WorkshopError(
            "Nobody can connect to 0.0.0.0. Give the real address with --public-url."
        )
    return Binding(str(asked.host or LOOPBACK), asked.port, asked.public_url, token)


def protected(app: ASGIApp, token: str | None) -> ASGIApp:
    """Refuses a request without the token, or past the size limit, with a JSON-RPC error."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        given = Headers(scope=scope).get("authorization", "").encode()
        allowed = not token or secrets.compare_digest(given, f"Bearer {token}".encode())
        if not allowed and scope["path"] != CARD_PATH:
            challenge = {"WWW-Authenticate": "Bearer"}
            return await _refusal(401, "A bearer token is needed.", challenge)(scope, receive, send)
        read: list[Message] = []
        size = 0
        while not read or read[-1].get("more_body"):
            read.append(await receive())
            size += len(read[-1].get("body", b""))
            if size > MAX_REQUEST_BYTES:
                too_large = _refusal(413, f"The request is over {MAX_REQUEST_BYTES} bytes.")
                return await too_large(scope, receive, send)

        async def replay() -> Message:
            return read.pop(0) if read else await receive()

        await app(scope, replay, send)

    return guard


def _refusal(status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    error = {"code": -32600, "message": message}
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": error}, status, headers)
