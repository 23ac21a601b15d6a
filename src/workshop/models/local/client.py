"""The chat model that talks to the shared server."""

import asyncio
import json
from typing import Any

import httpx2

from workshop.models.local import prefixes, shared_server
from workshop.settings import Settings

TIMEOUT_SECONDS = 900
"""A request may wait its turn behind others, on a slow laptop."""


def client_options(settings: Settings) -> dict[str, Any]:
    """Options for `ChatOpenAI`.

    Each request looks the server up, so one that was killed is simply started again.
    """

    def send_to_server(request: httpx2.Request) -> None:
        server = shared_server.address(settings)
        if request.url.path.endswith("/chat/completions"):
            folder = shared_server.server_folder(settings) / prefixes.FOLDER
            with prefixes.client(server.url, server.key) as client:
                prefixes.keep(json.loads(request.content), folder, client)
        url = httpx2.URL(server.url)
        request.url = request.url.copy_with(port=url.port)
        request.headers.update(
            {"Host": url.netloc.decode(), "Authorization": f"Bearer {server.key}"}
        )

    async def send_to_server_async(request: httpx2.Request) -> None:
        await asyncio.to_thread(send_to_server, request)

    return {
        "base_url": "http://127.0.0.1/v1",
        "api_key": "none",
        "http_client": httpx2.Client(event_hooks={"request": [send_to_server]}, trust_env=False),
        "http_async_client": httpx2.AsyncClient(
            event_hooks={"request": [send_to_server_async]},
            trust_env=False,
            # A kept connection would belong to one event loop, and a notebook's checks have several.
            limits=httpx2.Limits(max_keepalive_connections=0),
        ),
        "http_socket_options": (),
        "openai_proxy": None,
        "use_responses_api": False,
        "stream_usage": True,
        "max_retries": 0,
        "timeout": TIMEOUT_SECONDS,
    }
