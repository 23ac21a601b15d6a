"""Web search for the capstones, through Tavily's client (the `search` extra)."""

from dataclasses import dataclass

from workshop.environment import prepare_environment
from workshop.errors import WorkshopError
from workshop.settings import read_settings

MAX_QUERY_LENGTH = 400
"""Tavily's own limit."""


@dataclass(frozen=True)
class Page:
    title: str
    url: str
    text: str


def is_on() -> bool:
    """A key alone is not enough: a search sends the user's words to another company."""
    return read_settings().is_on("WORKSHOP_WEB_SEARCH")


def search(query: str) -> list[Page]:
    if not is_on():
        raise WorkshopError("Web search is off. Set WORKSHOP_WEB_SEARCH=on and TAVILY_API_KEY.")
    settings = read_settings()
    if not (key := settings.get("TAVILY_API_KEY")):
        raise WorkshopError("Web search needs a key. Set TAVILY_API_KEY in .env.")
    from requests import RequestException
    from tavily import TavilyClient, errors

    prepare_environment()
    try:
        with TavilyClient(key, api_base_url=settings.get("TAVILY_BASE_URL")) as client:
            found = client.search(query[:MAX_QUERY_LENGTH], max_results=5, timeout=20)
    except errors.InvalidAPIKeyError:
        raise WorkshopError("Tavily refused the key. Check TAVILY_API_KEY.") from None
    except errors.UsageLimitExceededError:
        raise WorkshopError("Tavily's rate limit was reached. Try again in a minute.") from None
    except (errors.ForbiddenError, errors.BadRequestError) as error:
        raise WorkshopError(f"Tavily refused the search: {error}") from None
    except (errors.TimeoutError, RequestException) as error:
        raise WorkshopError(f"Web search did not answer ({type(error).__name__}).") from None
    return [
        Page(page.get("title") or page["url"], page["url"], page.get("content") or "")
        for page in found["results"]
        if page.get("url", "").startswith(("http://", "https://"))
    ]
