"""How often retrieval finds the passage with the answer, and how often it rightly finds nothing."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from knowledge_assistant.passages import Kind, Passage
from knowledge_assistant.paths import SAMPLE
from knowledge_assistant.search.index import Index
from knowledge_assistant.search.retrieval import hybrid, relevant

_KINDS: list[Kind] = ["document", "slack", "issue"]


@dataclass(frozen=True)
class Question:
    """Written and labelled by a model, about the invented company."""

    kind: str
    """plain, paraphrase (no keyword in common with its passage), or none (it has no answer)."""
    text: str
    evidence: str
    """Words that stand in the passage with the answer."""


def questions(of_set: str = "test") -> list[Question]:
    """The "tuning" set chose the thresholds. The "test" set only measures them."""
    with SAMPLE.with_name("questions.tsv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["set"] == of_set]
    return [Question(row["kind"], row["question"], row["evidence"]) for row in rows]


def evaluate(index: Index) -> dict[str, Any]:
    @cache
    def evidence(query: str) -> list[Passage]:
        found = [passage for kind in _KINDS for passage in hybrid(index, query, kind=kind)]
        return relevant(query, found, index.embed)

    searches: dict[str, Callable[[str], list[Passage]]] = {"keywords": index.by_keywords}
    if index.embed:
        searches |= {"embeddings": index.by_meaning, "hybrid": partial(hybrid, index)}
    answerable = [question for question in questions() if question.evidence]
    unanswerable = [question for question in questions() if not question.evidence]

    def recall(search: Callable[[str], list[Passage]]) -> float:
        hits = [any(q.evidence in p.text for p in search(q.text)[:5]) for q in answerable]
        return round(sum(hits) / len(hits), 3)

    return {
        "answerable": len(answerable),
        "recall_at_5": {name: recall(search) for name, search in searches.items()},
        "recall_after_relevance": recall(evidence),
        "wrongly_refused": sum(not evidence(question.text) for question in answerable),
        "unanswerable": len(unanswerable),
        "refused": sum(not evidence(question.text) for question in unanswerable),
    }
