"""MCP source: an answer engine with Perplexity's API. A line without a citation is dropped."""

import re
from functools import cache

from mcp.server.fastmcp import FastMCP
from perplexity import APIError, APIStatusError, AsyncPerplexity
from perplexity.types import StreamChunk

from company_scout.facts import Findings, Page, Usage, host_of, today
from company_scout.sources.addresses import FetchError, sample_address
from company_scout.sources.source_settings import source_settings
from workshop.settings import read_settings

CITATION = re.compile(r"\s?\[(\d+(?:,\s*\d+)*)\](?:\(http[^)\s]*\))?")
FORM = "Answer only in lines of this form, each with its citation. Leave out what you cannot find."
CORE = (
    "Founded: YEAR\nRevenue in YEAR: US$ AMOUNT\nEmployees: NUMBER\nCEO: NAME\n"
    "Services: A, B\nIndustries: A, B\nClients: A, B"
)
HISTORY = (
    "Revenue in YEAR: US$ AMOUNT\nEmployees in YEAR: NUMBER\n(for each of the last five years)"
)

mcp = FastMCP("answer_engine", log_level="WARNING")


@mcp.tool()
async def core_facts(company: str, website: str, doubt: str = "") -> Findings:
    """Ask for the company's founding year, size, leader, services, industries and clients."""
    return await _ask(company, website, CORE, doubt)


@mcp.tool()
async def history(company: str, website: str, doubt: str = "") -> Findings:
    """Ask for the company's revenue and staff, year by year."""
    return await _ask(company, website, HISTORY, doubt)


async def _ask(company: str, website: str, lines: str, doubt: str) -> Findings:
    question = f"About the company {company} ({host_of(website)}). {FORM}\n{lines}"
    if doubt:
        question += f"\nVerify against primary sources. An earlier answer looked wrong: {doubt}"
    try:
        reply = await _client().chat.completions.create(
            model=source_settings().get("model") or "sonar",
            messages=[{"role": "user", "content": question}],
        )
    except APIStatusError as error:
        advice = " Check PERPLEXITY_API_KEY." * (error.status_code == 401)
        raise FetchError(f"The answer engine gave {error.status_code}.{advice}") from None
    except APIError:
        raise FetchError("The answer engine did not answer.") from None
    return findings_in(reply)


def findings_in(reply: StreamChunk) -> Findings:
    """Each cited line becomes a small page at the cited address, without its [1] marks."""
    results = reply.search_results or []
    urls = reply.citations or [result.url for result in results]
    dates = {result.url: (result.date or "")[:10] for result in results}
    pages = []
    for line in str(reply.choices[0].message.content if reply.choices else "").splitlines():
        cited = [int(n) for marks in CITATION.findall(line) for n in marks.split(",")]
        text = CITATION.sub("", line).replace("**", "").strip("-*• ")
        for url in dict.fromkeys(urls[n - 1] for n in cited if 1 <= n <= len(urls)):
            dated = re.fullmatch(r"\d{4}-\d\d-\d\d", dates.get(url, ""))
            pages.append(Page(url=url, date=dated[0] if dated else today(), text=text))
    usage = Usage(calls=1)
    if reply.usage:
        usage.tokens = reply.usage.total_tokens
        usage.dollars = reply.usage.cost.total_cost if reply.usage.cost else 0
    return Findings(pages=pages, usage=usage)


@cache
def _client() -> AsyncPerplexity:
    if sample := sample_address():
        return AsyncPerplexity(api_key="none", base_url=sample, max_retries=0)
    settings = read_settings()
    if not (key := settings.get("PERPLEXITY_API_KEY")):
        raise FetchError("Set PERPLEXITY_API_KEY, or take this source out of team.toml.")
    return AsyncPerplexity(api_key=key, base_url=settings.get("PERPLEXITY_BASE_URL"), timeout=60)


if __name__ == "__main__":
    mcp.run()
