"""GitHub issues, through PyGithub."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from knowledge_assistant.passages import Passage
from knowledge_assistant.search.words import keywords
from knowledge_assistant.services.errors import NoAnswer
from workshop import WorkshopError
from workshop.settings import read_settings

if TYPE_CHECKING:
    from github import Github

MAX_RESULTS, PAGE_SIZE = 40, 20
MAX_WORDS = 6
"""GitHub allows five ORs in a search."""


def issue_passage(path: str, number: int, state: str, title: str, body: str | None) -> Passage:
    return Passage("issue", path, f"Issue #{number} ({state}) › {title}", body or title)


@dataclass(frozen=True)
class GitHub:
    repository: str
    url: str
    token: str = field(repr=False)

    @classmethod
    def from_settings(cls) -> "GitHub | None":
        # Not GITHUB_TOKEN, which many shells hold for some other purpose.
        settings = read_settings()
        if not (token := settings.get("KNOWLEDGE_GITHUB_TOKEN")):
            return None
        repository = settings.get("KNOWLEDGE_GITHUB_REPO") or ""
        if repository.count("/") != 1:
            raise WorkshopError("Set KNOWLEDGE_GITHUB_REPO to the repository, as owner/name.")
        url = settings.get("KNOWLEDGE_GITHUB_URL") or "https://api.github.com"
        return cls(repository, url.rstrip("/"), token)

    def search(self, query: str) -> list[Passage]:
        words = [f'"{word[:30]}"' for word in keywords(query)[:MAX_WORDS]]
        if not words:
            return []
        with self._client(retries=2) as client:
            found = client.search_issues(f"repo:{self.repository} is:issue {' OR '.join(words)}")
            return [
                issue_passage(issue.html_url, issue.number, issue.state, issue.title, issue.body)
                for issue in islice(found, MAX_RESULTS)
                # An OR may bind more loosely than `repo:`, and reach other repositories.
                if f"/{self.repository}/issues/".lower() in issue.html_url.lower()
            ]

    def create(self, title: str, body: str) -> str:
        # No retry: after a timeout the issue may exist, and a second try would duplicate it.
        with self._client(retries=0) as client:
            return client.get_repo(self.repository).create_issue(title, body).html_url

    @contextmanager
    def _client(self, retries: int) -> Iterator["Github"]:
        import github
        from requests import RequestException
        from urllib3.exceptions import ConnectTimeoutError

        retry = github.GithubRetry(total=retries, max_rate_limit_wait=20, retry_after_max=20)
        try:
            with github.Github(
                auth=github.Auth.Token(self.token),
                base_url=self.url,
                per_page=PAGE_SIZE,
                retry=retry if retries else None,
                lazy=True,
            ) as client:
                yield client
        except github.BadCredentialsException:
            raise WorkshopError("GitHub refused the token. Check KNOWLEDGE_GITHUB_TOKEN.") from None
        except github.GithubException as error:
            if isinstance(error, github.RateLimitExceededException) or error.status == 429:
                raise WorkshopError("GitHub's rate limit was reached. Try again later.") from None
            if error.status >= 500:
                raise NoAnswer(f"GitHub had an error of its own ({error.status}).") from None
            said = error.data.get("message") if isinstance(error.data, dict) else ""
            raise WorkshopError(
                f"GitHub said {error.status} {said}. Check KNOWLEDGE_GITHUB_REPO, and that the "
                "token may read and write its issues."
            ) from None
        except (RequestException, ValueError) as error:
            # urllib3 has this error, or a subclass, for every failure to connect.
            if any(isinstance(getattr(a, "reason", 0), ConnectTimeoutError) for a in error.args):
                raise WorkshopError("GitHub could not be reached.") from None
            raise NoAnswer(f"GitHub did not answer ({type(error).__name__}).") from None
