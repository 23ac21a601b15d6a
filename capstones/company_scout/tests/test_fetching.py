"""No test here opens a connection or asks DNS: the network and the name server are stand-ins."""

import asyncio
import gzip
import os
import socket

import httpx
import pytest

from company_scout.sources import addresses, fetching
from company_scout.sources.addresses import FetchError, is_public
from company_scout.sources.directories import read_directories
from company_scout.sources.fetching import Disallowed, Visit
from company_scout.sources.websites import read_site

PUBLIC = "203.0.113.7"  # set aside for documentation, and counted as public by the fixture below
NAMES = {
    "inside.test": ["10.0.0.5"],
    "both.test": [PUBLIC, "192.168.1.2"],
    "127.0.0.1": ["127.0.0.1"],
}


@pytest.fixture
def web(monkeypatch):
    async def resolve(host):
        return NAMES.get(host, [PUBLIC])

    monkeypatch.setattr(addresses, "resolve", resolve)
    monkeypatch.setattr(addresses, "is_public", lambda text: text == PUBLIC or is_public(text))

    def visit(pages):
        async def answer(request):
            made.seen.append(request)
            page = pages.get(request.headers["host"] + request.url.path, httpx.Response(404))
            page = await page() if callable(page) else page
            return httpx.Response(200, html=page) if isinstance(page, str) else page

        made = Visit(httpx.MockTransport(answer))
        made.seen = []
        return made

    return visit


def moved(to):
    return httpx.Response(302, headers={"location": to})


def test_which_addresses_are_public():
    private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1"
    private += (
        " ::1 :: fe80::1 fc00::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    )
    assert [text for text in private.split() if is_public(text)] == []
    assert all(map(is_public, ["11.0.0.1", "2a00::1", "64:ff9b::b00:1"]))


@pytest.mark.parametrize(
    "target", ["http://inside.test/", "http://both.test/", "http://127.0.0.1:1/"]
)
async def test_a_private_address_is_refused_at_first_and_after_any_redirect(web, target):
    for pages, start in [
        ({}, target),
        ({"a.test/": moved(target)}, "http://a.test/"),
        ({"a.test/robots.txt": moved(target)}, "http://a.test/"),
    ]:
        visit = web(pages)
        with pytest.raises(FetchError, match="private address"):
            await visit.page(start)
        assert {request.headers["host"] for request in visit.seen} <= {"a.test"}


@pytest.mark.parametrize("host", ["127.0.0.1", "[::1]", "[::ffff:7f00:1]", "2130706433", "0x7f.1"])
async def test_loopback_in_any_spelling_never_reaches_the_transport(monkeypatch, host):
    look_up, seen = socket.getaddrinfo, []
    # The system's own parser of addresses, told to ask no name server.
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda *given: look_up(*given[:5], socket.AI_NUMERICHOST)
    )
    # Windows does not take the last two for addresses.
    with pytest.raises(FetchError, match="not found|private" if os.name == "nt" else "private"):
        await Visit(httpx.MockTransport(seen.append)).page(f"http://{host}/")
    assert seen == []


async def test_the_checked_address_is_the_one_that_is_used(web):
    visit = web({"a.test/": "<p>Hello</p>"})
    await visit.page("https://a.test/")
    request = visit.seen[-1]
    assert (request.url.host, request.extensions["sni_hostname"]) == (PUBLIC, "a.test")


@pytest.mark.parametrize(
    ("pages", "said"),
    [
        ({"a.test/": moved("/")}, "redirects more than"),
        ({"a.test/": moved("file:///notes.txt")}, "not a plain web address"),
        ({"a.test/": moved("http://me@b.test/")}, "not a plain web address"),
        ({"a.test/": "x" * 2_000_001}, "over 2,000,000 bytes"),
        ({"a.test/": httpx.Response(200, json={})}, "not a web page"),
        ({"a.test/": "Hi", "a.test/robots.txt": httpx.Response(503)}, "robots.txt gave 503"),
        (
            {"a.test/": moved("/en"), "a.test/robots.txt": "User-agent: *\nCrawl-delay: 99"},
            "99 sec",
        ),
    ],
    ids=range(7),
)
async def test_limits(web, pages, said):
    with pytest.raises(FetchError, match=said):
        await web(pages).page("http://a.test/")


async def test_size_is_counted_after_unpacking_and_time_is_limited(web, monkeypatch):
    packed = gzip.compress(b" " * 3_000_000)
    big = httpx.Response(200, content=packed, headers={"content-encoding": "gzip"})
    with pytest.raises(FetchError, match="bytes"):
        await web({"a.test/": big}).page("http://a.test/")
    monkeypatch.setattr(fetching, "MAX_SECONDS", 0.05)
    with pytest.raises(FetchError, match="took over"):
        await web({"a.test/": asyncio.Event().wait}).page("http://a.test/")


async def test_robots_txt_holds_after_a_redirect(web):
    rules = "User-agent: CompanyScout\nDisallow: /secret"
    visit = web({"a.test/": moved("http://b.test/secret"), "b.test/robots.txt": rules})
    with pytest.raises(Disallowed):
        await visit.page("http://a.test/")
    assert "/secret" not in [request.url.path for request in visit.seen]


async def test_the_invented_web_reaches_no_other(web, monkeypatch):
    monkeypatch.setenv(addresses.SAMPLE_VARIABLE, "http://127.0.0.1:1")
    with pytest.raises(FetchError, match="SCOUT_WEB=real"):
        await web({}).page("http://a.test/")


async def test_a_site_is_read_within_bounds_and_says_what_failed(web):
    home = '<a href="/about#top">Us</a><a href="/team">Team</a><a href="/blog">Blog</a>'
    home += '<a href="http://b.test/about">About B</a><a href="http://[">About</a>'
    home += "".join(f'<a href="/work/{n}">Story</a>' for n in range(50))
    latin = {"content-type": "text/html; charset=iso-8859-1"}
    about = httpx.Response(200, content="<p>Zoë</p>".encode("latin-1"), headers=latin)
    visit = web({"a.test/": home, "a.test/about": about, "a.test/team": httpx.Response(500)})
    found = await read_site("http://a.test/", visit)
    assert [page.text for page in found.pages[1:]] == ["Zoë"]
    assert list(found.missed) == ["http://a.test/team"]
    assert found.usage.calls == len(visit.seen) == 9


async def test_a_directory_gives_its_listings_and_not_its_furniture(web):
    first = """<nav><a href="http://shop.test">Shop</a></nav><a href="http://docs.v.test">Docs</a>
        <article><h2>Acme Data</h2><a href="https://www.acme.test/">www.acme.test</a>
        <a href="https://linkedin.com/acme">LinkedIn</a></article><a href="/2">Next »</a>"""
    second = '<a href="http://beta.test">Beta & Co</a><a rel="next" href="/">Again</a>'
    visit = web({"v.test/": first, "v.test/2": second})
    found = await read_directories({"V": "http://v.test/", "Gone": "http://gone.test/"}, visit)
    assert {host: one.name for host, one in found.companies.items()} == {
        "acme.test": "Acme Data",
        "beta.test": "Beta & Co",
    }
    assert found.partners["beta.test"][0].url == "http://v.test/2"
    assert list(found.missed) == ["http://gone.test/"]
