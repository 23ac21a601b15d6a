"""The web app. ROUTES, at the end, lists every route."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from sse_starlette import EventSourceResponse

from company_scout.agents.status import redis_client
from company_scout.samples import SAMPLES
from company_scout.score import read_acquirer
from company_scout.scorecard import row, scorecard
from company_scout.team import Team
from company_scout.web.chat import Turn, events, saved_turns
from workshop.app import JobQueue, as_csv
from workshop.errors import WorkshopError
from workshop.models import model_name
from workshop.settings import PRACTICE, RECORDED, read_settings

STATIC = Path(__file__).with_name("static")
# Stated here because Windows takes types from its registry, where .js is often plain text.
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
POLICY = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
SEARCHED = ("name", "website", "leader", "service", "industry", "client", "partner")


def static(name: str = "index.html") -> Response:
    if name not in [file.name for file in STATIC.iterdir()]:
        raise HTTPException(404)
    return FileResponse(STATIC / name, media_type=TYPES[Path(name).suffix], headers=POLICY)


def about(request: Request) -> dict[str, Any]:
    team, model = _team(request), read_settings().model
    return {
        "acquirer": read_acquirer(team.folder).name,
        "invented": bool(team.sample),
        "model": None if model == PRACTICE else model_name(),
        "recorded": SAMPLES if model == RECORDED else None,
    }


async def chat(request: Request, turn: Turn) -> Response:
    state = request.app.state
    return EventSourceResponse(events(state.team.coordinator, state.redis, turn, state.jobs))


def chats(request: Request) -> list[dict[str, str]]:
    titles = request.app.state.jobs.titles()
    return [{"chat": chat, "title": title} for chat, title in titles.items()]


def saved_chat(request: Request, chat: str) -> list[dict[str, Any]]:
    return saved_turns(request.app.state.jobs, chat)


def companies(request: Request, q: str = "") -> list[dict[str, Any]]:
    team = _team(request)
    acquirer = read_acquirer(team.folder)
    rows = [row(company, acquirer) for company in team.catalogue.companies()]
    found = [one for one in rows if all(word in _searched(one) for word in q.casefold().split())]
    return sorted(found, key=lambda one: (one["score"] is None, -(one["score"] or 0)))


def company(request: Request, name: str) -> dict[str, Any]:
    team = _team(request)
    if name not in team.catalogue.stages():
        raise HTTPException(404, "The catalogue has no such company.")
    card = scorecard(team.catalogue.company(name), read_acquirer(team.folder))
    return {**card, "changes": team.catalogue.changes(name)}


def forget(request: Request, name: str) -> None:
    _team(request).catalogue.remove(name)


def export(request: Request, q: str = "") -> Response:
    headers = {"Content-Disposition": 'attachment; filename="companies.csv"'}
    return Response(as_csv(companies(request, q)), media_type="text/csv", headers=headers)


def invented_page(request: Request, host: str, path: str = "") -> Response:
    """A browser cannot reach the invented web by itself. Its pages are shown with scripts off."""
    sample = _team(request).sample
    if not (sample and host.isascii() and host.isprintable() and path.isprintable()):
        raise HTTPException(404)
    page = httpx.get(f"{sample}/{path}", headers={"Host": host}, trust_env=False)
    html = page.text.replace('href="/', f'href="/invented/{httpx.URL(host=host).host}/')
    sandbox = {**POLICY, "Content-Security-Policy": "sandbox; default-src 'none'"}
    return HTMLResponse(html, page.status_code, sandbox)


def _team(request: Request) -> Team:
    return request.app.state.team


def _searched(one: dict[str, Any]) -> str:
    values = (one[key] if isinstance(one[key], list) else [one[key]] for key in SEARCHED)
    return " ".join(text for texts in values for text in texts).casefold()


ROUTES: list[tuple[str, str, Callable[..., Any]]] = [
    ("GET", "/", static),
    ("GET", "/static/{name}", static),
    ("GET", "/api/about", about),
    ("POST", "/api/chat", chat),
    ("GET", "/api/chats", chats),
    ("GET", "/api/chats/{chat}", saved_chat),
    ("GET", "/api/companies", companies),
    ("GET", "/api/company", company),
    ("DELETE", "/api/company", forget),
    ("GET", "/api/export.csv", export),
    ("GET", "/invented/{host}/{path:path}", invented_page),
]


def routes(team: Team) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation pages would load scripts from the internet
    app.state.team, app.state.redis = team, redis_client()
    app.state.jobs = JobQueue(team.folder / "jobs.sqlite", "SCOUT_TOKEN")
    for method, path, handler in ROUTES:
        app.add_api_route(path, handler, methods=[method])
    app.add_exception_handler(WorkshopError, lambda _, e: JSONResponse({"detail": str(e)}, 500))
    return app
