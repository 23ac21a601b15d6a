"""Bringing the rows of an older index up to the current format."""

import hashlib
from functools import cache
from pathlib import Path

import pyarrow as pa

from workshop.notices import notice

UNCHECKED = "unchecked"
"""In place of a digest, for passages that may hold hidden text. No search returns them."""


def from_format_1(rows: pa.Table) -> pa.Table:
    """Format 1 could hold private Slack messages. Only those shown to be public are kept."""
    from knowledge_assistant.reading.slack_export import is_private_conversation, public_titles

    titles_in = cache(lambda path: public_titles(Path(path)))
    found = rows.select(["kind", "path", "title", "text", "digest"]).to_pylist()
    is_attachment = cache(lambda path: any(map(is_private_conversation, Path(path).parents)))
    keep = [
        row["title"] in titles_in(row["path"])
        if row["kind"] == "slack"
        else not is_attachment(row["path"])
        for row in found
    ]
    if removed := keep.count(False):
        notice(
            f"Removed {removed} Slack passage(s) from the index: they are private, or their export "
            "is no longer there to show that they are public. `index` brings public ones back."
        )
    # With no digest, the next `index` reads a file again, and gets its threads and tables whole.
    outdated = {
        row["path"]
        for row in found
        if row["kind"] == "slack" or "|" in row["text"] or row["path"].lower().endswith(".docx")
    }
    digests = pa.array(["" if r["path"] in outdated else r["digest"] for r in found], pa.string())
    rows = rows.set_column(rows.column_names.index("digest"), "digest", digests)
    return rows.filter(pa.array(keep, pa.bool_()))


def from_format_2(rows: pa.Table) -> pa.Table:
    """Format 2 could hold hidden text. Such files' passages wait until they are read again."""
    from knowledge_assistant.visible import can_hide, visible_copy

    @cache
    def checked(path: str, digest: str) -> str:
        if not can_hide(Path(path)):
            return digest
        try:
            # Equal only if the file is unchanged and hides nothing.
            unchanged = hashlib.sha256(visible_copy(Path(path))).hexdigest() == digest
        except Exception:  # reading it again will name the cause
            return UNCHECKED
        return digest if unchanged else UNCHECKED

    digests = list(map(checked, rows["path"].to_pylist(), rows["digest"].to_pylist()))
    position = rows.column_names.index("digest")
    return rows.set_column(position, "digest", pa.array(digests, pa.string()))
