"""The converter, anydoc, and its output as blocks of plain text."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

import anydoc

from knowledge_assistant.reading.tables import Cell, table_texts

Block = tuple[int, str]
"""A heading's level and its words, or one of the three kinds below and its text."""
TEXT, ROW, UNREAD = 0, -1, -2

_EPUB = {
    "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
    "book.opf": '<package><manifest><item id="page" href="page.html"/></manifest>'
    '<spine><itemref idref="page"/></spine></package>',
}


def converted(raw: bytes) -> Iterator[Block]:
    document = anydoc.to_document(raw)
    return _blocks(document.blocks, {note.id: note.blocks for note in document.notes})


def converted_html(page: str) -> Iterator[Block]:
    """anydoc reads HTML only inside an EPUB, which is a ZIP file of web pages."""
    with zipfile.ZipFile(book := io.BytesIO(), "w") as archive:
        for name, content in {**_EPUB, "page.html": page}.items():
            archive.writestr(name, content)
    return converted(book.getvalue())


def _blocks(blocks: Iterable[Any], notes: dict[str, Any]) -> Iterator[Block]:
    for block in blocks:
        if block.table:
            yield from ((ROW, text) for text in table_texts(_cells(block.table.grid, notes)))
        elif block.list:
            for number, item in enumerate(block.list.items, block.list.start):
                mark = item.marker_label or ("-" if block.list.marker == "bullet" else f"{number}.")
                for position, (kind, text) in enumerate(_blocks(item.blocks, notes)):
                    yield kind, text if position else f"{mark} {text}"
        elif block.blocks:
            yield from _blocks(block.blocks, notes)
        else:
            yield block.level or TEXT, block.text or _text(block.content or [], notes)


def _text(inlines: Iterable[Any], notes: dict[str, Any]) -> str:
    def text_of(inline: Any) -> str:
        if inline.note_id:  # a footnote stays beside the words that it qualifies
            return f" ({_flat(notes.get(inline.note_id, []), {})})"
        if inline.style and inline.style.strike:
            return f"[struck out: {inline.text}]"
        mark = {"line_break": "\n", "checkbox": "☒ " if inline.checked else "☐ "}.get(inline.kind)
        return mark or inline.text or inline.alt or _text(inline.content or [], notes)

    return "".join(map(text_of, inlines))


def _flat(blocks: Iterable[Any], notes: dict[str, Any]) -> str:
    return " ".join(" ".join(text for _, text in _blocks(blocks, notes)).split())


def _cells(grid: list[list[Any]], notes: dict[str, Any]) -> list[list[Cell]]:
    """A merged cell is repeated wherever it reaches."""
    rows: list[list[Cell]] = []
    for slots in grid:
        rows.append(row := [])
        for slot in slots:
            if slot.cell:
                blocks = slot.cell.blocks
                styles = [one.style for block in blocks for one in block.content or [] if one.style]
                row.append(Cell(_flat(blocks, notes), bool(styles) and all(s.bold for s in styles)))
            else:
                row.append(rows[slot.origin_row][slot.origin_col])
    return rows
