"""Live Slack, through Slack's own SDK."""

import html
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPException
from typing import TYPE_CHECKING, Any

from knowledge_assistant.passages import Passage
from knowledge_assistant.reading.slack_export import plain_text
from knowledge_assistant.search.words import keywords
from knowledge_assistant.services.errors import NoAnswer
from workshop import WorkshopError
from workshop.settings import read_settings

if TYPE_CHECKING:
    from slack_sdk import WebClient

MAX_PAGES, PAGE_SIZE = 2, 20

_ADVICE = {
    "invalid_auth": "Check KNOWLEDGE_SLACK_TOKEN.",
    "not_allowed_token_type": "Searching needs a user token, which starts with xoxp-.",
    "missing_scope": "The token needs the scopes search:read and chat:write.",
    "channel_not_found": "Check the channel's name.",
    "not_in_channel": "Join the channel first.",
    "ratelimited": "Its rate limit was reached. Try again in a minute.",
}


@dataclass(frozen=True)
class Slack:
    url: str
    token: str = field(repr=False)

    @classmethod
    def from_settings(cls) -> "Slack | None":
        settings = read_settings()
        token = settings.get("KNOWLEDGE_SLACK_TOKEN")
        url = settings.get("KNOWLEDGE_SLACK_URL") or "https://slack.com/api/"
        return cls(url, token) if token else None

    def search(self, query: str) -> list[Passage]:
        """Slack wants every word to match, so if all find nothing, the longest is tried alone."""
        words = keywords(query)
        found = self._matches(" ".join(words)) if words else []
        if not found and len(words) > 1:
            found = self._matches(max(words, key=len))
        return [
            Passage(
                "slack",
                match["permalink"],
                f"Slack #{match['channel']['name']}",
                f"{match.get('username') or 'Someone'}: {plain_text(match['text'], {})}",
            )
            for match in found
            if _is_public(match["channel"])
        ]

    def post(self, channel: str, text: str) -> str:
        with self._client() as client:
            # Escaped, so that Slack shows what was approved and `<!channel>` wakes nobody.
            client.chat_postMessage(
                channel=channel,
                text=html.escape(text, quote=False),
                mrkdwn=False,
                unfurl_links=False,
                unfurl_media=False,
            )
        return channel

    def _matches(self, words: str) -> list[dict[str, Any]]:
        matches = []
        with self._client() as client:
            for page in range(1, MAX_PAGES + 1):
                found = client.search_messages(query=words, count=PAGE_SIZE, page=page)["messages"]
                matches += found["matches"]
                if page >= found["paging"]["pages"]:
                    break
        return matches

    @contextmanager
    def _client(self) -> Iterator["WebClient"]:
        from slack_sdk import WebClient
        from slack_sdk.errors import SlackApiError
        from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler

        # Only a 429 is tried again. After a broken connection, a message may have been posted.
        client = WebClient(self.token, self.url, retry_handlers=[RateLimitErrorRetryHandler()])
        client.proxy = None  # leaves proxies to urllib, which honours NO_PROXY as the SDK does not
        try:
            yield client
        except SlackApiError as error:
            code = str(error.response.get("error"))[:80]
            # The SDK reports a reply that is not JSON as an error too, in a sentence of its own.
            unclear = code in ("internal_error", "fatal_error", "None") or " " in code
            failure = NoAnswer if unclear else WorkshopError
            raise failure(f"Slack said {code}. {_ADVICE.get(code, '')}".strip()) from None
        except (OSError, HTTPException, ValueError) as error:
            if isinstance(getattr(error, "reason", None), ConnectionRefusedError | socket.gaierror):
                raise WorkshopError("Slack could not be reached.") from None
            raise NoAnswer(f"Slack did not answer ({type(error).__name__}).") from None


def _is_public(channel: dict[str, Any]) -> bool:
    """The token sees its owner's private messages, which the chat's other visitors must not."""
    return not any(channel.get(flag) for flag in ("is_private", "is_im", "is_mpim", "is_group"))
