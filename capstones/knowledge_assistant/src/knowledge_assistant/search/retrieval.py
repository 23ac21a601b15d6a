"""From a question to evidence: two rankings, fused, and then a test of relevance."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TypeVar

from knowledge_assistant.passages import Kind, Passage
from knowledge_assistant.search.embeddings import Embed
from knowledge_assistant.search.index import Index
from knowledge_assistant.search.words import stems

T = TypeVar("T", bound=Hashable)

MIN_SIMILARITY = 0.37
"""The lowest similarity, to two decimals, that refuses every unanswerable tuning question."""


def fuse(rankings: Sequence[Sequence[T]]) -> list[T]:
    """Reciprocal rank fusion. Only ranks count, since BM25 and cosine share no scale."""
    scores: dict[T, float] = defaultdict(float)
    for ranking in rankings:
        for rank, item in enumerate(ranking, 1):
            scores[item] += 1 / (60 + rank)
    return sorted(scores, key=lambda item: -scores[item])


def has_most_keywords(query: str, passage: Passage) -> bool:
    wanted = stems(query)
    return len(wanted & stems(passage.searchable)) > len(wanted) / 2


def hybrid(index: Index, query: str, count: int = 5, kind: Kind | None = None) -> list[Passage]:
    # One word in common is mostly chance, and such hits would crowd out a paraphrase.
    by_keywords = [p for p in index.by_keywords(query, count, kind) if has_most_keywords(query, p)]
    return fuse([index.by_meaning(query, count, kind), by_keywords])[:count]


def similarities(query: str, passages: Sequence[Passage], embed: Embed | None) -> list[float]:
    """From 0 for unrelated to 1 for the same. Without an embedding model, all are 0."""
    if not embed or not passages:
        return [0.0] * len(passages)
    vectors = embed([query, *(passage.searchable for passage in passages)])
    return list((vectors[1:] @ vectors[0]).tolist())


def relevant(query: str, passages: Sequence[Passage], embed: Embed | None) -> list[Passage]:
    """Those that are near in meaning or have most of the keywords. Both is best.

    A search always has a nearest passage, so without this test nothing would ever be refused.
    """
    scores = {
        passage: ((similarity >= MIN_SIMILARITY) + has_most_keywords(query, passage), similarity)
        for passage, similarity in zip(passages, similarities(query, passages, embed), strict=True)
    }
    return sorted((p for p in scores if scores[p][0]), key=lambda p: scores[p], reverse=True)
