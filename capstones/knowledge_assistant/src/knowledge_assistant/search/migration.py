"""Bringing the rows of an older index up to the current format."""

from functools import cache
from pathlib import Path

import pyarrow as pa

from workshop.notices import notice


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
