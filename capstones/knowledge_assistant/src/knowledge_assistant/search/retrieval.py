"""From a question to evidence: two rankings, fused, and then a test of relevance."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TypeVar

from knowledge_assistant.passages import Kind, Passage
from knowledge_assistant.search.embeddings import Embed
from knowledge_assistant.search.index import Index
from knowledge_assistant.search.words import stems

T = TypeVar("T", bound=Hashable)

CANDIDATES = 5


def fuse(rankings: Sequence[Sequence[T]]) -> list[T]:
    """Reciprocal rank fusion. Only ranks count, since BM25 and cosine share no scale."""
    scores: dict[T, float] = defaultdict(float)
    for ranking in rankings:
        for rank, item in enumerate(ranking, 1):
            scores[item] += 1 / (60 + rank)
    return sorted(scores, key=lambda item: -scores[item])


def hybrid(index: Index, query: str, count: int = 5, kind: Kind | None = None) -> list[Passage]:
    depth = max(count, CANDIDATES)
    rankings = [index.by_meaning(query, depth, kind), index.by_keywords(query, depth, kind)]
    return fuse(rankings)[:count]


def relevance(query: str, passages: Sequence[Passage], embed: Embed | None) -> list[float]:
    wanted = stems(query)
    shares = [len(wanted & stems(p.searchable)) / max(len(wanted), 1) for p in passages]
    if not embed or not passages:
        return shares
    vectors = embed([query, *(passage.searchable for passage in passages)])
    return list(zip((vectors[1:] @ vectors[0]).tolist(), shares))
