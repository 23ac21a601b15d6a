"""The pages and their API. Requests only read and write the inbox; the worker does the rest."""

import json
import mimetypes
import os
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, JsonValue
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route, Router
from starlette.staticfiles import StaticFiles

from support_desk import inbox, tracing
from support_desk.front_desk import Toolset
from support_desk.memory import recall_facts
from support_desk.middleware import reason
from support_desk.resources import Resources
from support_desk.shop import data
from support_desk.shop.team import TITLE
from support_desk.step_view import run_file
from support_desk.step_view.page import view_data
from support_desk.step_view.redaction import secrets_in
from support_desk.tokens import require_token
from support_desk.turn_run import turn_run

STATIC = Path(__file__).with_name("static")
PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self' data:", "X-Frame-Options": "DENY"}

# Some Windows registries call .js plain text, and a browser will not run such a module.
mimetypes.add_type("text/javascript", ".js")


class NewMessage(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)
    id: str = Field(min_length=1, max_length=100)
    text: str = Field(min_length=1, max_length=2000)
    new_chat: bool = False


class Decision(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    approved: bool
    args: dict[str, JsonValue] | None = None
    """The arguments as staff edited them."""


class Query(BaseModel):
    customer: str = ""
    turn: str = ""
    limit: int = Field(inbox.PAGE_SIZE, gt=0, le=100_000)
    """How many of the latest turns to give."""


def bad_request(request: Request, error: Exception) -> Response:
    return JSONResponse({"error": reason(error)}, 400)


def page(path: str, file: str) -> Route:
    """A page holds no data. It asks the API for all that it shows, with its visitor's token."""
    return Route(path, lambda request: FileResponse(STATIC / file, headers=PAGE_HEADERS))


def routes(desk: Resources, toolsets: Sequence[Toolset]) -> list[BaseRoute]:
    db = desk.db

    def conversation(customer: str, limit: int) -> dict:
        turns = inbox.turns_of(db, customer, limit + 1)
        more = len(turns) > limit
        return {"title": TITLE, "customer": customer, "turns": turns[-limit:], "more": more}

    async def chat(request: Request) -> Response:
        customer = request.user.username
        if request.method == "POST":
            sent = NewMessage.model_validate_json(await request.body())
            turn = inbox.add_turn(db, customer, sent.id, sent.text, sent.new_chat)
            return JSONResponse({"turn": turn}, 202)
        query = Query.model_validate(dict(request.query_params))
        return JSONResponse(conversation(customer, query.limit))

    async def overview(request: Request) -> Response:
        query = Query.model_validate(dict(request.query_params))
        customers = db.run("SELECT DISTINCT customer FROM turns ORDER BY customer")
        spans = f"SELECT {tracing.COLUMNS} FROM spans WHERE trace = :t ORDER BY started"
        view = {
            "approvals": inbox.open_approvals(db),
            "customers": [row["customer"] for row in customers],
            "team": [toolset.route for toolset in toolsets],
            "rows": data.rows_for_staff(db, query.customer),
            "facts": await recall_facts(desk.store, query.customer),
            "spans": db.run(spans, t=query.turn),
        }
        return JSONResponse(conversation(query.customer, query.limit) | view)

    async def decide(request: Request) -> Response:
        decision = Decision.model_validate_json(await request.body()).model_dump()
        if inbox.decide(db, request.path_params["id"], decision, request.user.username):
            return JSONResponse({}, 202)
        return JSONResponse({"error": "This request was decided already, or does not exist."}, 409)

    def one_turn(request: Request) -> Response:
        """As a file of saved runs, or as the step view's data."""
        if not (run := turn_run(db, request.path_params["id"])):
            return JSONResponse({"error": "There is no such turn."}, 404)
        secrets = {desk.secret, *secrets_in(os.environ)}
        if request.url.path.endswith("/run"):
            return Response(run_file.dumps([run], secrets), media_type="application/json")
        return Response(json.dumps(view_data([run], secrets)), media_type="application/json")

    customer_api = [Route("/", chat, methods=["GET", "POST"])]
    staff_api = [Route("/", overview), Route("/approvals/{id}", decide, methods=["POST"])]
    staff_api += [Route("/turns/{id}/run", one_turn), Route("/turns/{id}/steps", one_turn)]
    return [
        Route("/health", lambda request: JSONResponse({"ok": bool(db.run("SELECT 1"))})),
        page("/chat", "chat.html"),
        page("/staff", "staff.html"),
        page("/steps", "steps.html"),
        Mount("/static", StaticFiles(directory=STATIC)),
        Mount("/api/chat", require_token(Router(customer_api), desk.secret, "chat")),
        Mount("/api/staff", require_token(Router(staff_api), desk.secret, "staff")),
    ]
