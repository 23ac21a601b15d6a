"""The page and its API. Requests only read and write the inbox; the worker does the rest."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from support_desk import inbox
from support_desk.memory import forget_facts, recall_facts
from support_desk.resources import Resources
from support_desk.shop import data
from support_desk.shop.team import SAMPLES, TITLE, Specialist
from support_desk.tokens import require_token, sign_token

STATIC = Path(__file__).with_name("static")
# Nothing loads from elsewhere, so an image in a model's Markdown cannot carry data out.
POLICY = "default-src 'self' data:; style-src 'self' 'unsafe-inline'; script-src 'self'"
PAGE_HEADERS = {"Content-Security-Policy": POLICY, "X-Frame-Options": "DENY"}


class NewMessage(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    id: str = Field(min_length=1, max_length=100)
    text: str = Field(min_length=1, max_length=2000)
    new_chat: bool = False


class Decision(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    approved: bool
    args: dict[str, bool | int | float | str] | None = None
    """The arguments as staff edited them."""


def bad_request(request: Request, error: Exception) -> Response:
    assert isinstance(error, ValidationError)
    first = error.errors()[0]
    return JSONResponse({"error": f"{'.'.join(map(str, first['loc']))}: {first['msg']}"}, 400)


def loopback_only(app: ASGIApp) -> ASGIApp:
    """Without this Host check, any website could point its own name here and use the demo."""
    return TrustedHostMiddleware(app, ["127.0.0.1", "localhost"])


async def reset(desk: Resources) -> None:
    """Forget every conversation, and put the sample data back."""
    for table in ("turns", "approvals", "spans"):
        desk.db.run(f"DELETE FROM {table}")
    data.reset(desk.db)
    for customer in data.CUSTOMERS:
        await forget_facts(desk.store, customer)


def routes(desk: Resources, specialists: Sequence[Specialist]) -> list[BaseRoute]:
    db = desk.db

    async def chat(request: Request) -> Response:
        customer = request.user.username
        if request.method == "POST":
            sent = NewMessage.model_validate_json(await request.body())
            turn = inbox.add_turn(db, customer, sent.id, sent.text, sent.new_chat)
            return JSONResponse({"turn": turn}, 202)
        return JSONResponse({"turns": inbox.turns_of(db, customer)})

    async def overview(request: Request) -> Response:
        customer, turn = (request.query_params.get(name, "") for name in ("customer", "turn"))
        view = {
            "approvals": inbox.open_approvals(db),
            "rows": data.rows_for_staff(db, customer),
            "facts": await recall_facts(desk.store, customer),
            "spans": db.run("SELECT * FROM spans WHERE trace = :t ORDER BY started", t=turn),
        }
        return JSONResponse(view)

    async def decide(request: Request) -> Response:
        decision = Decision.model_validate_json(await request.body()).model_dump()
        if inbox.decide(db, request.path_params["id"], decision, request.user.username):
            return JSONResponse({}, 202)
        return JSONResponse({"error": "This request was decided already, or does not exist."}, 409)

    async def start_over(request: Request) -> Response:
        await reset(desk)
        return JSONResponse({})

    async def demo_sign_in(request: Request) -> Response:
        """In place of your own sign-in, which would give each person only their own token."""
        session: dict[str, Any] = {
            "title": TITLE,
            "samples": SAMPLES,
            "specialists": [specialist.name for specialist in specialists],
            "staff": sign_token(desk.secret, "staff", "demo"),
            "customers": {name: sign_token(desk.secret, "chat", name) for name in data.CUSTOMERS},
        }
        return JSONResponse(session, headers={"Cache-Control": "no-store"})

    async def page(request: Request) -> Response:
        return FileResponse(STATIC / "index.html", headers=PAGE_HEADERS)

    customer_api = [Route("/", chat, methods=["GET", "POST"])]
    staff_api = [Route("/", overview), Route("/approvals/{id}", decide, methods=["POST"])]
    demo: list[BaseRoute] = []
    if desk.settings.demo:
        staff_api.append(Route("/reset", start_over, methods=["POST"]))
        public = [
            Route("/", page),
            Route("/api/demo", demo_sign_in),
            Mount("/static", StaticFiles(directory=STATIC)),
        ]
        demo = [Mount("", loopback_only(Router(public)))]
    return [
        Route("/health", lambda request: JSONResponse({"ok": bool(db.run("SELECT 1"))})),
        Mount("/api/chat", require_token(Router(customer_api), desk.secret, "chat")),
        Mount("/api/staff", require_token(Router(staff_api), desk.secret, "staff")),
        *demo,
    ]
