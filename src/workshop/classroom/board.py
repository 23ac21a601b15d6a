"""The live board's web app. Each page's URL holds a secret that opens only that page."""

import secrets
import time
import unicodedata
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from itertools import groupby
from typing import Annotated, Any, Literal, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from workshop.app.spreadsheet import as_csv
from workshop.classroom.joining import WHAT_IS_SENT, shown_name
from workshop.classroom.roster import MAX_LEARNERS, Roster
from workshop.classroom.summary import result_row, tally
from workshop.classroom.tracks import Track
from workshop.exercises.catalogue import all_exercises, lesson_title
from workshop.exercises.reporting import FORMAT
from workshop.exercises.results import Result

MAX_BYTES = 100_000
MAX_NAME_LENGTH = 60
MAX_KIND_LENGTH = 400
MAX_REQUESTS, WINDOW_SECONDS = 30, 10
"""The rate limit, for each learner."""

# The addresses are secrets, so no cache or other site may learn them.
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
_Endpoint = Callable[[Request], Awaitable[Response]]


class _Message(BaseModel):
    format: int


class _Join(_Message):
    name: str


class _Reported(BaseModel):
    status: Literal["todo", "failed", "passed"]
    kind: Annotated[str, Field(max_length=MAX_KIND_LENGTH)] = ""
    seconds: Annotated[int, Field(ge=0, lt=2**32)] = 0


class _Report(_Message):
    revision: Annotated[int, Field(ge=0, lt=2**63)]
    results: dict[str, _Reported]


_M = TypeVar("_M", bound=_Message)


def addresses(url: str, roster: Roster) -> dict[str, str]:
    found = {name: f"{url}/{name}/{secret}" for name, secret in roster.secrets.items()}
    return found | {"results": f"{found['results']}.csv"}


class Board:
    def __init__(self, roster: Roster, track: Track, url: str) -> None:
        self._roster, self._track, self._url = roster, track, url
        self._exercises = track.exercises
        self._requests: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=MAX_REQUESTS))
        self._templates = Environment(
            loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
        )
        self._templates.filters |= {"duration": _duration, "title_of": lesson_title}
        routes = [
            self._route("GET", "/join/{secret}", self._instructions),
            self._route("POST", "/join/{secret}", self._join),
            self._route("PUT", "/join/{secret}", self._report),
            self._route("GET", "/board/{secret}", self._instructors_view),
            self._route("DELETE", "/board/{secret}/{learner:int}", self._remove),
            self._route("GET", "/projector/{secret}", self._projector_view),
            self._route("GET", "/results/{secret}.csv", self._results),
        ]
        self.app = Starlette(routes=routes, exception_handlers={HTTPException: _refusal})

    def _route(self, method: str, path: str, endpoint: _Endpoint) -> Route:
        name = path.split("/")[1]

        async def guarded(request: Request) -> Response:
            given = request.path_params["secret"]
            given = given.lower() if name == "join" else given
            if not secrets.compare_digest(given.encode(), self._roster.secrets[name].encode()):
                raise HTTPException(404)
            response = await endpoint(request)
            response.headers.update(_HEADERS)
            return response

        return Route(path, guarded, methods=[method])

    async def _join(self, request: Request) -> Response:
        token, typed = _token(request), (await _read(request, _Join)).name
        if known := self._roster.find(token):
            self._limit_rate(known)
        name = shown_name(typed)
        has_controls = any(unicodedata.category(c) == "Cc" for c in name)
        if has_controls or len(name) > MAX_NAME_LENGTH or not any(map(str.isalnum, name)):
            raise HTTPException(
                400, f"Give a name of up to {MAX_NAME_LENGTH} characters, with a letter or a digit."
            )
        if not (shown := self._roster.join(token, name)):
            raise HTTPException(403, f"The class is full, with {MAX_LEARNERS} learners.")
        return JSONResponse({"name": shown, "track": self._track.as_json()})

    async def _report(self, request: Request) -> Response:
        if not (learner := self._roster.find(_token(request))):
            raise HTTPException(403, "You are not in this class. Join it again.")
        self._limit_rate(learner)
        report, known = await _read(request, _Report), all_exercises()
        results = {
            name: Result(
                given.status,
                given.kind if given.status == "failed" else "",
                time.time() - given.seconds,
            )
            for name, given in report.results.items()
            if name in known
        }
        self._roster.report(learner, report.revision, results)
        return JSONResponse({})

    def _limit_rate(self, learner: int) -> None:
        recent, now = self._requests[learner], time.monotonic()
        if len(recent) == MAX_REQUESTS and now - recent[0] < WINDOW_SECONDS:
            message = f"Over {MAX_REQUESTS} reports in {WINDOW_SECONDS} seconds."
            raise HTTPException(429, message, {"Retry-After": str(WINDOW_SECONDS)})
        recent.append(now)

    async def _remove(self, request: Request) -> Response:
        self._roster.remove(min(request.path_params["learner"], 2**63 - 1))
        return JSONResponse({})

    async def _instructions(self, request: Request) -> Response:
        return self._page("join.html", what_is_sent=WHAT_IS_SENT)

    async def _instructors_view(self, request: Request) -> Response:
        return self._live_page("board.html")

    async def _projector_view(self, request: Request) -> Response:
        return self._live_page("projector.html")

    def _live_page(self, template: str) -> Response:
        learners = self._roster.learners()
        tallies = [tally(exercise, learners) for exercise in self._exercises]
        lessons = [(key, list(own)) for key, own in groupby(tallies, lambda t: t.exercise.lesson)]
        links = addresses("..", self._roster)
        return self._page(
            template, learners=learners, lessons=lessons, links=links, now=time.time()
        )

    def _page(self, template: str, **values: Any) -> Response:
        join = addresses(self._url, self._roster)["join"]
        page = self._templates.get_template(template)
        return HTMLResponse(page.render(title=self._track.title, join=join, **values))

    async def _results(self, request: Request) -> Response:
        rows = [
            result_row(one.name, one.results, self._exercises) for one in self._roster.learners()
        ]
        table = as_csv(rows, list(result_row("", {}, self._exercises)))
        download = {"Content-Disposition": 'attachment; filename="results.csv"'}
        return Response(table, media_type="text/csv", headers=download)


def _token(request: Request) -> str:
    token = request.headers.get("authorization", "").removeprefix("Bearer ")
    if len(token) < 16:
        raise HTTPException(401, "Send a bearer token of your own, of 16 or more characters.")
    return token


async def _read(request: Request, shape: type[_M]) -> _M:
    try:
        if _Message.model_validate_json(body := await request.body()).format != FORMAT:
            raise HTTPException(400, "Your course and the board's differ. One needs an update.")
        return shape.model_validate_json(body)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "The body"
        raise HTTPException(400, f"{where}: {first['msg']}.") from None


def _refusal(request: Request, error: Any) -> Response:
    wrong_address = "That address is not this class's. Check each character of it."
    message = wrong_address if error.status_code == 404 else error.detail
    return JSONResponse({"error": {"message": message}}, error.status_code, error.headers)


def _duration(seconds: float) -> str:
    for unit, length in [("days", 86_400), ("h", 3600)]:
        if seconds >= 2 * length:
            return f"{int(seconds // length)} {unit}"
    return f"{int(seconds // 60)} min" if seconds >= 60 else "under 1 min"
