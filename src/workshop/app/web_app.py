"""Serving an app's page from its command: the port, the password and the printed address."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from starlette.types import ASGIApp

from workshop.app.access import MAX_REQUEST_BYTES, protected, secret_for
from workshop.app.output import print_json, say
from workshop.app.serving import listen_on, serve_in_thread
from workshop.environment import prepare_environment
from workshop.processes.servers import Server, keep_running


@dataclass(frozen=True)
class WebApp:
    app: ASGIApp
    public_paths: Sequence[str] = ()
    """What needs no password, such as a health check."""
    max_bytes: int | None = MAX_REQUEST_BYTES
    """None for an app that takes uploads, and limits them itself."""
    servers: Sequence[Server] = ()
    """Child processes to start again if they die."""
    details: Mapping[str, str] = field(default_factory=dict)
    """What `--json` prints beside the address."""


def serve_page(
    start: Callable[[], Awaitable[WebApp]],
    host: str,
    port: int,
    as_json: bool,
    *,
    setting: str,
    usual_port: int,
) -> None:
    """Serve until Ctrl+C. `setting` names the password, which is read again for each request."""
    password = partial(secret_for, host, setting)
    password()  # a missing password or a taken port is reported before the slow start

    async def serve() -> None:
        listener, web = listen_on(host, port, usual_port), await start()
        app = protected(
            web.app,
            password,
            public_paths=web.public_paths,
            sign_in_form=True,
            max_bytes=web.max_bytes,
        )
        url = serve_in_thread(lambda _: app, listener).url
        say(f"Open {url} (Ctrl+C stops it)", as_json)
        if as_json:
            print_json({"url": url, **web.details})
        await asyncio.gather(*map(keep_running, web.servers), asyncio.Event().wait())

    prepare_environment()
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve())
