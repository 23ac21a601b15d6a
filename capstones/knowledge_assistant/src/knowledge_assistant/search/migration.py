"""Bringing the rows of an older index up to the current format."""

from functools import cache
from pathlib import Path

import pyarrow as pa

from knowledge_assistant.reading.slack_export import is_private_conversation, public_titles
from knowledge_assistant.visible import can_hide
from workshop.notices import notice

OUTDATED, UNCHECKED = "outdated", "unchecked"
"""In place of a digest, until the file is read again. No search returns an unchecked passage."""


def from_format_1(rows: pa.Table) -> pa.Table:
    """Format 1 could hold private Slack messages. Only those shown to be public are kept."""
    titles_in = cache(lambda path: public_titles(Path(path)))
    found = rows.select(["kind", "path", "title"]).to_pylist()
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
    return rows.filter(pa.array(keep, pa.bool_()))


def from_format_2(rows: pa.Table) -> pa.Table:
    """Format 2 could hold hidden text, and tables with wrong labels."""
    digests = [UNCHECKED if can_hide(Path(path)) else OUTDATED for path in rows["path"].to_pylist()]
    position = rows.column_names.index("digest")
    return rows.set_column(position, "digest", pa.array(digests, pa.string()))
