"""`workshop view`: the step view on loopback, with a route that runs a change."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from support_desk.step_view.page import page, view_data
from workshop.app.access import protected
from workshop.app.serving import serve_in_thread
from workshop.errors import WorkshopError, describe
from workshop.processes.ports import listen
from workshop.system.team import TEAM_RUN, team_tools
from workshop.tracing.runs import Run, known_secrets, roots_of


class Change(BaseModel):
    model_config = ConfigDict(extra="forbid")
    run: int
    step: int
    system: str | None = None
    descriptions: dict[str, str] | None = None
    result: str | None = None


class _Viewer:
    def __init__(self, runs: list[Run], title: str, stack: AsyncExitStack) -> None:
        self.runs, self.title, self.stack = runs, title, stack
        self.loop, self.one_at_a_time = asyncio.get_running_loop(), asyncio.Lock()
        self.tools: list[Any] = []

    def data(self) -> list[Any]:
        return view_data(roots_of(self.runs), known_secrets(), editable=True)

    def show(self, _request: Request) -> Response:
        headers = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}
        return HTMLResponse(page(self.data(), self.title), headers=headers)

    async def what_if(self, request: Request) -> Response:
        try:
            change = Change.model_validate_json(await request.body())
            # On the command's own loop, which also stops the team.
            work = asyncio.run_coroutine_threadsafe(self._branch(change), self.loop)
            await asyncio.wrap_future(work)
        except ValidationError:
            return JSONResponse({"error": "That is not a change that can be run."}, 400)
        except Exception as error:
            return JSONResponse({"error": describe(error)}, 400)
        return JSONResponse(self.data())

    async def _branch(self, change: Change) -> None:
        from workshop.models.branching import what_if

        if change.run not in range(len(self.runs)):
            raise WorkshopError("There is no such run. Reload the page.")
        async with self.one_at_a_time:
            run = self.runs[change.run]
            # A file can name no program to start. It only says that it is the course's own team's.
            if (is_teams := run.root.details.get(TEAM_RUN)) and not self.tools:
                self.tools = await self.stack.enter_async_context(team_tools())
            edits = change.model_dump(exclude={"run"})
            self.runs.append(await what_if(run, **edits, tools=self.tools if is_teams else []))


async def serve_runs(
    runs: list[Run], title: str, port: int, announce: Callable[[str], None]
) -> None:
    async with AsyncExitStack() as stack:
        viewer = _Viewer(runs, title, stack)
        # Other websites and other users can reach loopback too, and a change spends the user's key.
        path = f"/{secrets.token_urlsafe(16)}/"
        routes = [
            Route(path, viewer.show),
            Route(f"{path}what-if", viewer.what_if, methods=["POST"]),
        ]
        app = protected(Starlette(routes=routes), None)
        announce(serve_in_thread(lambda _: app, listen(port=port)).url + path)
        await asyncio.Event().wait()
