"""The index: one LanceDB table of passages, which can be searched by keywords and by vectors."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

import lancedb
import numpy as np
import pyarrow as pa
from filelock import FileLock
from lancedb.expr import col
from lancedb.index import FTS

from knowledge_assistant.passages import Kind, Passage
from knowledge_assistant.search.embeddings import DIMENSIONS, Embed
from knowledge_assistant.search.migration import UNCHECKED, from_format_1, from_format_2
from knowledge_assistant.search.words import keywords
from workshop import WorkshopError

FORMAT = 3

_FIELDS = ["kind", "path", "title", "text"]
_SCHEMA = pa.schema(
    [(name, pa.string()) for name in ["id", *_FIELDS, "searchable", "digest"]]
    + [("embedded", pa.bool_()), ("vector", pa.list_(pa.float32(), DIMENSIONS))],
    metadata={"format": str(FORMAT)},
)


class Index:
    def __init__(self, folder: Path, embed: Embed | None) -> None:
        self.folder, self.embed = folder, embed
        # With no interval, a running chat sees what `index` has just written.
        database = lancedb.connect(folder, read_consistency_interval=timedelta(0))
        with FileLock(folder / "open.lock"):
            if "passages" not in database.list_tables().tables:
                database.create_table("passages", schema=_SCHEMA)
            self._table = database.open_table("passages")
            if (found := int(self._table.schema.metadata[b"format"])) > FORMAT:
                raise WorkshopError(f"A newer version wrote {folder}. Update, or delete it.")
            if found < FORMAT:
                rows = self._table.to_arrow()
                rows = from_format_2(from_format_1(rows) if found == 1 else rows).cast(_SCHEMA)
                self._table = database.create_table(
                    "passages", rows, _SCHEMA, mode="overwrite", on_bad_vectors="null"
                )
            if not self._table.list_indices():
                self._table.create_index("searchable", config=FTS())
            if found == 1:  # the table's earlier versions still have the removed rows on the disk
                with warnings.catch_warnings(action="ignore"):  # that this cannot be undone
                    self._table.optimize(cleanup_older_than=timedelta(0))

    def __len__(self) -> int:
        return int(self._table.count_rows())

    def files(self) -> dict[str, tuple[str, bool]]:
        """Each indexed file's digest, and whether its passages have vectors."""
        rows = self._table.search().select(["path", "digest", "embedded"]).limit(None).to_list()
        return {row["path"]: (row["digest"], row["embedded"]) for row in rows}

    def replace(self, digests: Mapping[str, str], passages: Sequence[Passage]) -> None:
        """Replace these files' passages in one commit, so that a kill leaves the old or the new."""
        texts = [passage.searchable for passage in passages]
        vectors = list(self.embed(texts)) if self.embed and texts else [None] * len(texts)
        rows = [
            asdict(passage)
            | {"id": f"{passage.path} {number}", "searchable": passage.searchable}
            | {"digest": digests[passage.path], "embedded": vector is not None, "vector": vector}
            for number, (passage, vector) in enumerate(zip(passages, vectors, strict=True))
        ]
        (
            self._table.merge_insert("id")
            .when_matched_update_all()
            .when_not_matched_insert_all()
            .when_not_matched_by_source_delete(col("path").isin(list(digests)))
            .execute(pa.Table.from_pylist(rows, _SCHEMA), on_bad_vectors="null")
        )

    def tidy(self) -> None:
        """Fold new rows into the keyword index. They are found before that too, only slower."""
        self._table.optimize(cleanup_older_than=timedelta(minutes=10))

    def by_keywords(self, query: str, count: int = 5, kind: Kind | None = None) -> list[Passage]:
        """Ranked by BM25, in which a rare word counts for more than a common one."""
        words = " ".join(keywords(query))
        return _best(self._table.search(words, query_type="fts"), count, kind) if words else []

    def by_meaning(self, query: str, count: int = 5, kind: Kind | None = None) -> list[Passage]:
        """The passages whose vectors lie nearest to the query's. Every vector is compared."""
        if not self.embed:
            return []
        vector: np.ndarray = self.embed([query])[0]
        search: Any = self._table.search(vector)
        return _best(search.distance_type("cosine"), count, kind)


def _best(search: Any, count: int, kind: Kind | None) -> list[Passage]:
    checked = col("digest") != UNCHECKED
    search = search.where(checked & (col("kind") == kind) if kind else checked)
    rows = search.limit(count).to_list()
    # Equal scores come back in the order of storage, which depends on the index's history.
    rows.sort(key=lambda row: (row.get("_distance", -row.get("_score", 0)), row["searchable"]))
    return [Passage(*(row[name] for name in _FIELDS)) for row in rows]
