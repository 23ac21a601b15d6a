"""What only the demo has: a page that is every customer and the staff at once, and a reset."""

from starlette.datastructures import MutableHeaders
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route, request_response
from starlette.types import ASGIApp, Receive, Scope, Send

from support_desk import web
from support_desk.front_desk import SERVICE
from support_desk.memory import forget_facts
from support_desk.resources import Resources
from support_desk.shop import data
from support_desk.shop.team import SAMPLES
from support_desk.tokens import require_token, sign_token


async def reset(desk: Resources) -> None:
    """Forget every conversation, and put the sample data back."""
    for table in ("turns", "approvals", "changes", "spans"):
        desk.db.run(f"DELETE FROM {table}")
    data.reset(desk.db)
    for customer in data.CUSTOMERS:
        await forget_facts(desk.store, customer)


def routes(desk: Resources) -> list[BaseRoute]:
    async def sign_in(request: Request) -> Response:
        data.refresh_samples(desk.db)
        session = {
            "notice": desk.settings.demo_notice,
            "samples": SAMPLES,
            "staff": sign_token(desk.secret, "staff", "demo"),
            "customers": {name: sign_token(desk.secret, "chat", name) for name in data.CUSTOMERS},
        }
        return JSONResponse(session, headers={"Cache-Control": "no-store"})

    async def start_over(request: Request) -> Response:
        await reset(desk)
        return JSONResponse({})

    for_staff = require_token(request_response(start_over), desk.secret, "staff")
    return [
        web.page("/", "demo.html"),
        Route("/api/demo", _loopback_only(request_response(sign_in))),
        Route("/api/staff/reset", _loopback_only(for_staff), methods=["POST"]),
    ]


def as_sample_customer(app: ASGIApp, desk: Resources) -> ASGIApp:
    """An A2A caller with no token is the first sample customer."""

    async def signed_in(scope: Scope, receive: Receive, send: Send) -> None:
        data.refresh_samples(desk.db)
        token = sign_token(desk.secret, SERVICE, data.CUSTOMERS[0])
        MutableHeaders(scope=scope).setdefault("authorization", f"Bearer {token}")
        await app(scope, receive, send)

    return _loopback_only(signed_in)


def _loopback_only(app: ASGIApp) -> ASGIApp:
    """Without this Host check, any website could point its own name here and use the demo."""
    return TrustedHostMiddleware(app, ["127.0.0.1", "localhost"])
