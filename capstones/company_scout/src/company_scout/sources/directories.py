"""MCP source: vendors' lists of their partners, where new candidates are found."""

import re
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import Tag
from mcp.server.fastmcp import FastMCP

from company_scout.facts import Candidate, Candidates, Fact, Findings, Usage, host_of
from company_scout.sources.addresses import FetchError
from company_scout.sources.fetching import Document, Visit
from company_scout.sources.page_text import links
from company_scout.sources.source_settings import source_settings

MAX_PAGES = 40
KEPT_SECONDS = 600
SOCIAL = re.compile(r"(^|\.)(linkedin|twitter|x|facebook|instagram|youtube|github)\.com$")
NOT_A_NAME = re.compile(
    r"^(visit|view|(learn|read) more|web ?site|home ?page|https?:|www\.|$)", re.I
)

mcp = FastMCP("directories", log_level="WARNING")


@dataclass
class Listings:
    companies: dict[str, Candidate] = field(default_factory=dict)
    partners: dict[str, list[Fact]] = field(default_factory=dict)
    missed: dict[str, str] = field(default_factory=dict)
    good_until: float = 0


_kept = Listings()


@mcp.tool()
async def candidates() -> Candidates:
    """Every company in the directories, read afresh."""
    global _kept
    _kept = await read_directories(source_settings(), Visit())
    return Candidates(companies=list(_kept.companies.values()), missed=_kept.missed)


@mcp.tool()
async def core_facts(company: str, website: str, doubt: str = "") -> Findings:
    """The vendors that list this company as a partner."""
    # Reading every directory for every company would make a batch quadratic.
    if time.monotonic() > _kept.good_until:
        await candidates()
    facts = _kept.partners.get(host_of(website), [])
    if _kept.missed and not facts:
        raise FetchError(" ".join(_kept.missed.values()))
    return Findings(facts=facts, missed=_kept.missed, usage=Usage(calls=1))


async def read_directories(directories: dict[str, str], visit: Visit) -> Listings:
    found = Listings()
    for vendor, first in directories.items():
        urls = [first]
        for url in urls:
            try:
                page = await visit.page(url)
            except FetchError as error:
                found.missed[url] = str(error)
                break
            for company in _listed(page):
                host = host_of(company.website)
                found.companies.setdefault(host, company)
                fact = Fact(field="partner", value=vendor, url=url, date=page.date)
                found.partners.setdefault(host, []).append(fact)
            if (following := _next_page(page)) and following not in urls:
                if len(urls) < MAX_PAGES:
                    urls.append(following)
                else:
                    found.missed[following] = f"{vendor} has over {MAX_PAGES} pages."
    found.good_until = time.monotonic() + (30 if found.missed else KEPT_SECONDS)
    return found


def _listed(page: Document) -> Iterator[Candidate]:
    """A listing is a link in the page's body that leaves the vendor's own site."""
    own = host_of(page.url)
    for link, url in links(page.soup, page.url):
        host = host_of(url)
        related = f".{host}".endswith(f".{own}") or own.endswith(f".{host}")
        if host and not (related or SOCIAL.search(host) or link.find_parent(["nav", "footer"])):
            yield Candidate(name=(_name_near(link) or host)[:100], website=url)


def _name_near(link: Tag) -> str:
    entry = link.find_parent(["li", "tr", "article", "section", "div"])
    title = entry.find(["h2", "h3", "h4", "strong", "td"]) if entry else None
    texts = [" ".join(tag.get_text(" ").split()) for tag in (link, title) if tag]
    return next((text for text in texts if not NOT_A_NAME.match(text)), "")


def _next_page(page: Document) -> str | None:
    for link, url in links(page.soup, page.url):
        said = link.get_text().strip(" »›→>\n").lower()
        if "next" in link.get_attribute_list("rel") or said in ("next", "next page"):
            return url
    return None


if __name__ == "__main__":
    mcp.run()
