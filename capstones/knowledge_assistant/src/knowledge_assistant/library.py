"""Searching any of the four sources: documents, Slack, issues and the web."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from knowledge_assistant.passages import Kind, Passage, chunked
from knowledge_assistant.paths import SAMPLE, data_folder
from knowledge_assistant.search.embeddings import Embed, embedder
from knowledge_assistant.search.index import Index
from knowledge_assistant.search.indexing import forget, read_outdated, update
from knowledge_assistant.search.retrieval import has_most_keywords, hybrid, relevant
from knowledge_assistant.services.github import GitHub
from knowledge_assistant.services.slack import Slack
from workshop.app import web_search

Search = Callable[[Kind, str], list[Passage]]

MAX_PASSAGES = 4
MAX_EMBEDDED = 40
"""Of a live service's results, per search. Each takes some hundredths of a second."""


def own_index() -> Index:
    _check_once(folder := data_folder() / "own")
    return Index(folder, embedder())


@cache
def _check_once(folder: Path) -> None:
    read_outdated(Index(folder, embedder()))


def sample_index() -> Index:
    return _filled_with_sample(data_folder() / "sample", embedder())


@cache
def _filled_with_sample(folder: Path, embed: Embed | None) -> Index:
    index = Index(folder, embed)
    forget(index, lambda path: not path.is_relative_to(SAMPLE))  # the course was moved
    update(index, SAMPLE)
    return index


def uses_sample() -> bool:
    """The sample is used only while nothing is indexed, so invented facts never mix with real ones."""
    return len(own_index()) == 0


def is_indexed(path: Path) -> bool:
    return path.is_relative_to(SAMPLE) or str(path) in own_index().files()


def search(kind: Kind, query: str) -> list[Passage]:
    """The passages of this kind that bear on the query, best first. There may be none."""
    live, sample = _live(kind, query), uses_sample()
    found = chunked(live or [])
    found = sorted(found, key=lambda p: not has_most_keywords(query, p))[:MAX_EMBEDDED]
    if live is None or not sample:
        found += hybrid(sample_index() if sample else own_index(), query, kind=kind)
    return relevant(query, found, embedder())[:MAX_PASSAGES]


def search_sample(kind: Kind, query: str) -> list[Passage]:
    """The same for the invented company alone, whatever is indexed or switched on."""
    return relevant(query, hybrid(sample_index(), query, kind=kind), embedder())[:MAX_PASSAGES]


def _live(kind: Kind, query: str) -> list[Passage] | None:
    """What a service finds, or None if this kind has no service or no token."""
    if kind == "slack" and (slack := Slack.from_settings()):
        return slack.search(query)
    if kind == "issue" and (github := GitHub.from_settings()):
        return github.search(query)
    if kind == "web":
        return [
            Passage("web", page.url, page.title, page.text) for page in web_search.search(query)
        ]
    return None
