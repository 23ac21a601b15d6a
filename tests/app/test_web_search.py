import httpx2
import pytest
from support.processes import free_port
from support.web_search import PAGE, web_search_server

from workshop import WorkshopError
from workshop.app import web_search

pytestmark = pytest.mark.extras

pytest.importorskip("tavily", reason="needs the search extra")


def test_a_key_alone_sends_nothing(monkeypatch):
    with web_search_server(monkeypatch) as server:
        monkeypatch.delenv("WORKSHOP_WEB_SEARCH")
        with pytest.raises(WorkshopError, match="Web search is off"):
            web_search.search("lighthouses")
    assert server.seen == []


def test_only_web_pages_come_back_and_a_long_query_is_cut(monkeypatch):
    results = [PAGE, {**PAGE, "url": "javascript:alert(1)"}, {"url": "https://bare.example/"}]
    answer = httpx2.Response(200, json={"results": results})
    with web_search_server(monkeypatch, lambda _: answer) as server:
        pages = web_search.search("x" * 1000)
    assert [page.title for page in pages] == [PAGE["title"], "https://bare.example/"]
    assert server.seen[0].body["query"] == "x" * web_search.MAX_QUERY_LENGTH


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (401, "Check TAVILY_API_KEY"),
        (429, "rate limit"),
        (432, "refused the search: Over the plan"),
        (500, "did not answer"),
    ],
)
def test_each_refusal_has_its_message(monkeypatch, status, message):
    answer = httpx2.Response(status, json={"detail": {"error": "Over the plan"}})
    with (
        web_search_server(monkeypatch, lambda _: answer),
        pytest.raises(WorkshopError, match=message),
    ):
        web_search.search("lighthouses")


def test_a_refused_connection(monkeypatch):
    with web_search_server(monkeypatch):
        monkeypatch.setenv("TAVILY_BASE_URL", f"http://127.0.0.1:{free_port()}")
        with pytest.raises(WorkshopError, match="did not answer"):
            web_search.search("lighthouses")
