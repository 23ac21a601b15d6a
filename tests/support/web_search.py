"""An imitation of Tavily on loopback, with one invented page."""

from contextlib import contextmanager

import httpx2

from support.provider import provider

PAGE = {
    "title": "Lighthouses of the north",
    "url": "https://lighthouses.example/north",
    "content": "The tallest lighthouse on the northern coast is 49 metres high.",
}


def one_page(body):
    return httpx2.Response(200, json={"query": body["query"], "results": [PAGE]})


@contextmanager
def web_search_server(monkeypatch, answer=one_page):
    """Switches web search on. Gives the server, whose `seen` lists the requests."""
    with provider(answer) as server:
        monkeypatch.setenv("WORKSHOP_WEB_SEARCH", "on")
        monkeypatch.setenv("TAVILY_API_KEY", "tvly-made-up")
        monkeypatch.setenv("TAVILY_BASE_URL", server.root)
        yield server
