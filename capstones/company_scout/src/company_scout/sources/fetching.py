"""Fetching a page, with robots.txt obeyed and limits on size, time and redirects."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass, field
from email.utils import parsedate
from functools import cache

import httpx
from bs4 import BeautifulSoup
from protego import Protego

from company_scout.facts import today
from company_scout.sources.addresses import FetchError, destination

USER_AGENT = "CompanyScout/0.1"
MAX_BYTES = 2_000_000
MAX_SECONDS = 15.0
MAX_REDIRECTS = 5


class Disallowed(FetchError):
    """The site's robots.txt asks us to keep out."""


class Missing(FetchError):
    """The server says that there is no such page for us."""


@dataclass(frozen=True)
class Document:
    url: str
    date: str
    soup: BeautifulSoup


@cache
def _network() -> httpx.AsyncBaseTransport:
    # Sites may share an address, and must not share a connection made for another's certificate.
    return httpx.AsyncHTTPTransport(limits=httpx.Limits(max_keepalive_connections=0))


@dataclass
class Visit:
    """A few fetches that belong together, and read each site's robots.txt once."""

    transport: httpx.AsyncBaseTransport = field(default_factory=_network)
    requests: int = 0
    _robots: dict[httpx.URL, Protego] = field(default_factory=dict)

    async def page(self, address: str) -> Document:
        try:
            url, headers, body = await self._follow(httpx.URL(address), obey_robots=True)
        except TimeoutError:
            raise FetchError(f"{address} took over {MAX_SECONDS:g} seconds.") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise FetchError(f"{address} could not be read ({type(error).__name__}).") from None
        if "html" not in headers.get("content-type", "html"):
            raise Missing(f"{address} is not a web page.")
        charset = httpx.Response(200, headers=headers).charset_encoding
        stamp = parsedate(headers.get("last-modified", ""))
        date = "{:04}-{:02}-{:02}".format(*stamp) if stamp else today()
        return Document(str(url), date, BeautifulSoup(body, "lxml", from_encoding=charset))

    async def _follow(
        self, url: httpx.URL, obey_robots: bool
    ) -> tuple[httpx.URL, httpx.Headers, bytes]:
        # Redirects are followed here, not by httpx, so that each hop meets every rule again.
        for _ in range(MAX_REDIRECTS + 1):
            if obey_robots:
                await self._obey_robots(url)
            async with asyncio.timeout(MAX_SECONDS):
                response, body = await self._get(url)
            if response.has_redirect_location:
                url = url.join(response.headers["location"])
            elif response.is_success:
                return url, response.headers, body
            else:
                lasting = response.is_client_error and response.status_code != 429
                raise (Missing if lasting else FetchError)(f"{url} gave {response.status_code}.")
        raise FetchError(f"{url} redirects more than {MAX_REDIRECTS} times.")

    async def _get(self, url: httpx.URL) -> tuple[httpx.Response, bytes]:
        request = httpx.Request(
            "GET",
            await destination(url),
            headers={"Host": url.netloc.decode(), "User-Agent": USER_AGENT},
            extensions={"sni_hostname": url.raw_host.decode()},
        )
        self.requests += 1
        body = bytearray()
        async with aclosing(await self.transport.handle_async_request(request)) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_BYTES:
                    raise FetchError(f"{url} is over {MAX_BYTES:,} bytes.")
        return response, bytes(body)

    async def _obey_robots(self, url: httpx.URL) -> None:
        place = url.join("/robots.txt")
        if place not in self._robots:
            try:
                *_, body = await self._follow(place, obey_robots=False)
            except Missing:  # no file allows everything; a server's error allows nothing (RFC 9309)
                body = b""
            self._robots[place] = Protego.parse(body.decode("utf-8-sig", "replace"))
        rules = self._robots[place]
        if not rules.can_fetch(str(url), USER_AGENT):
            raise Disallowed(f"robots.txt forbids {url}, so it was not read.")
        if self.requests > 1 and (delay := rules.crawl_delay(USER_AGENT)):
            if delay > MAX_SECONDS:
                raise Disallowed(f"robots.txt asks for {delay:g} seconds before {url}: not read.")
            await asyncio.sleep(delay)
