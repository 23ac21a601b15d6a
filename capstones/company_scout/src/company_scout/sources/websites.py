"""MCP source: a company's own website."""

import re
from urllib.parse import urlsplit

from mcp.server.fastmcp import FastMCP

from company_scout.facts import Fact, Findings, Page, Usage, host_of, today
from company_scout.sources.addresses import FetchError
from company_scout.sources.fetching import Disallowed, Document, Missing, Visit
from company_scout.sources.page_text import links, page_text

MAX_PAGES = 8
PROMISING = re.compile(
    r"about|company|who|story|facts|team|people|leader|service|what|expertise|capabilit|solution"
    r"|industr|sector|client|customer|case|work|project",
    re.IGNORECASE,
)

mcp = FastMCP("website", log_level="WARNING")


@mcp.tool()
async def core_facts(company: str, website: str, doubt: str = "") -> Findings:
    """Read the company's home page, and the pages that it links to about the company."""
    return await read_site(website, Visit())


async def read_site(website: str, visit: Visit) -> Findings:
    findings = Findings()
    documents = [await visit.page(website)]
    for url in _worth_reading(documents[0])[: MAX_PAGES - 1]:
        try:
            documents.append(await visit.page(url))
        except (Disallowed, Missing) as error:
            findings.facts.append(Fact(field="note", value=str(error), url=url, date=today()))
        except FetchError as error:
            findings.missed[url] = str(error)
    for document in documents:
        if host_of(document.url) == host_of(documents[0].url):  # a redirect may leave the site
            text = page_text(document.soup)
            findings.pages.append(Page(url=document.url, date=document.date, text=text))
    findings.usage = Usage(calls=visit.requests)
    return findings


def _worth_reading(home: Document) -> list[str]:
    urls = [
        url
        for link, url in links(home.soup, home.url)
        if host_of(url) == host_of(home.url)
        and url != home.url
        and PROMISING.search(f"{link.get_text()} {urlsplit(url).path}")
    ]
    return sorted(dict.fromkeys(urls), key=lambda url: url.rstrip("/").count("/"))


if __name__ == "__main__":
    mcp.run()
