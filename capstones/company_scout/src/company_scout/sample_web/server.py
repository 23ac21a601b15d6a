"""The invented web's one server. Like a shared host, it picks the site by the Host header."""

import re
from html import escape

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from company_scout.sample_web import engine
from company_scout.sample_web.sites import page, site
from company_scout.sample_web.truth import Invented
from company_scout.sample_web.truth import load as load

PER_PAGE = 12
MODIFIED = {"Last-Modified": "Mon, 02 Mar 2026 09:00:00 GMT"}
VENDORS = {
    "Stratus Cloud": (
        "stratus-cloud.example",
        "<ul>{}</ul>",
        '<li><a href="{1}">{0}</a>, gold</li>',
    ),
    "Lakehouse Labs": (
        "lakehouse-labs.example",
        "<table>{}</table>",
        '<tr><td>{0}</td><td><a href="{1}">Visit website</a></td></tr>',
    ),
    "Pipewise": ("pipewise.example", "{}", '<div><h3>{0}</h3><a href="{1}">Learn more</a></div>'),
}


def directory_settings() -> str:
    return "".join(f'"{name}" = "http://{host}/partners"\n' for name, (host, *_) in VENDORS.items())


def staff_export(companies: list[Invented]) -> str:
    rows = [
        f"{company.name},{company.host},{year}-12-31,{count}\n"
        for company in companies
        if "no export" not in company.quirks
        for year, count in company.past("staff").items()
    ]
    return "".join(["company,website,date,headcount\n", *rows])


def build_app(companies: list[Invented]) -> Starlette:
    """The list is read at each request, so a test can change a company while it is served."""
    positions = {company.host: n for n, company in enumerate(companies)}
    vendors = {host: name for name, (host, *_) in VENDORS.items()}

    def find(host: str) -> Invented | None:
        return companies[positions[host]] if host in positions else None

    async def get(request: Request) -> Response:
        host, path = request.url.hostname or "", request.url.path
        company, html = find(host), None
        if path == "/robots.txt":
            closed = "/team" if company and "closed team page" in company.quirks else "/admin"
            return PlainTextResponse(f"User-agent: *\nDisallow: {closed}\n")
        if company:
            html = site(company).get(path)
        elif host in vendors and (number := re.fullmatch(r"/partners(?:/(\d{1,4}))?", path)):
            html = _directory(vendors[host], companies, int(number[1] or 1))
        elif host == engine.NEWS and (subject := find(path[1:])):
            lines = [line for part in engine.article(subject) for line in part]
            html = page(subject.name, "".join(f"<p>{line.replace('*', '')}</p>" for line in lines))
        return HTMLResponse(html, headers=MODIFIED) if html else PlainTextResponse("No page", 404)

    async def answer(request: Request) -> Response:
        question = (await request.json())["input"]
        host = re.search(r"[\w-]+\.example", question)
        return JSONResponse(engine.response(find(host[0]) if host else None, question))

    return Starlette(
        routes=[Route("/v1/responses", answer, methods=["POST"]), Route("/{path:path}", get)]
    )


def _directory(vendor: str, companies: list[Invented], number: int) -> str:
    _, around, entry = VENDORS[vendor]
    partners = [company for company in companies if vendor in company.partners]
    shown = partners[(number - 1) * PER_PAGE : number * PER_PAGE]
    body = around.format("".join(entry.format(escape(c.name), f"http://{c.host}/") for c in shown))
    if len(partners) > number * PER_PAGE:
        body += f'<p><a rel="next" href="/partners/{number + 1}">More partners</a></p>'
    return page(f"Partners of {vendor}", body)
