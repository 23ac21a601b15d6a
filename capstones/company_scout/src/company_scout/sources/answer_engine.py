"""MCP source: an answer engine with Perplexity's Agent API. A line without a citation is dropped."""

import re
from functools import cache

from mcp.server.fastmcp import FastMCP
from perplexity import APIError, APIStatusError, AsyncPerplexity
from perplexity.types import ResponseCreateResponse

from company_scout.facts import Findings, Page, Usage, host_of, today
from company_scout.sources.addresses import FetchError, sample_address
from company_scout.sources.source_settings import source_settings
from workshop.settings import read_settings

CITATION = re.compile(r"\s?\[((?:web:)?\d+(?:,\s*(?:web:)?\d+)*)\](?:\(http[^)\s]*\))?")
FORM = (
    "Answer only in lines of this form, each citing a search result's id, like [1]. "
    "Leave out what you cannot find."
)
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
    model = source_settings().get("model") or "sonar"
    try:
        reply = await _client().responses.create(
            model=model if "/" in model else f"perplexity/{model}",
            input=question,
            tools=[{"type": "web_search"}],
        )
    except APIStatusError as error:
        advice = " Check PERPLEXITY_API_KEY." * (error.status_code == 401)
        raise FetchError(f"The answer engine gave {error.status_code}.{advice}") from None
    except APIError:
        raise FetchError("The answer engine did not answer.") from None
    if reply.status != "completed":  # such a reply comes with the HTTP status 200
        raise FetchError(f"The answer engine's run ended as {reply.status}.")
    return findings_in(reply)


def findings_in(reply: ResponseCreateResponse) -> Findings:
    """Each cited line becomes a small page at the cited address, without its [1] marks."""
    searches = [item for item in reply.output if item.type == "search_results"]
    results = {result.id: result for search in searches for result in search.results}
    pages = []
    for line in reply.output_text.splitlines():
        cited = map(int, re.findall(r"\d+", " ".join(CITATION.findall(line))))
        text = CITATION.sub("", line).replace("**", "").strip("-*• ")
        for result in (results[n] for n in dict.fromkeys(cited) if n in results):
            dated = re.match(r"\d{4}-\d\d-\d\d", result.date or "")
            pages.append(Page(url=result.url, date=dated[0] if dated else today(), text=text))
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
