"""Documents, slides and spreadsheets as sections, each titled by the headings above it."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import anydoc
import pypdf
from bs4 import BeautifulSoup, UnicodeDammit
from markdown_it import MarkdownIt

from knowledge_assistant.passages import Passage
from knowledge_assistant.reading.conversion import (
    ROW,
    TEXT,
    UNREAD,
    Block,
    converted,
    converted_html,
)
from knowledge_assistant.reading.office import prepared
from knowledge_assistant.reading.tables import Cell, table_texts
from knowledge_assistant.visible.html import remove_hidden
from knowledge_assistant.visible.office import SUFFIXES
from knowledge_assistant.visible.pdf import hidden_fields, open_pdf
from workshop import WorkshopError
from workshop.app import find_separator, split_rows

_MARKDOWN = MarkdownIt().disable("lheading").enable("table")
_ATTRIBUTES = ("colspan", "rowspan", "alt", "start", "type", "checked")
_TABLE_PARTS = ("table", "thead", "tbody", "tfoot", "tr", "td", "th")


def _decode(raw: bytes) -> str:
    text = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise WorkshopError("it is not text; if it should be, save it again as UTF-8")
    return "\n".join(text.splitlines())


def _markdown(raw: bytes) -> Iterator[Block]:
    text = _decode(raw)
    lines, read_to = text.split("\n"), 0
    # A parser, because a line that starts with # may be a comment in a code block.
    tokens = _MARKDOWN.parse(text)
    for token, words in zip(tokens, tokens[1:], strict=False):
        if token.type in ("heading_open", "table_open") and token.map:
            yield TEXT, "\n".join(lines[read_to : token.map[0]])
            start, read_to = token.map
            if token.type == "heading_open":
                yield int(token.tag[1]), words.content
            else:
                yield from _html(_MARKDOWN.render("\n".join(map(str.strip, lines[start:read_to]))))
    yield TEXT, "\n".join(lines[read_to:])


def _html(raw: bytes | str) -> Iterator[Block]:
    page = BeautifulSoup(raw, "lxml")
    remove_hidden(page)
    for unseen in page(["head", "style", "nav", "noscript"]):
        unseen.extract()
    for table in page.select("table:has(table, h1, h2, h3, h4)"):  # it only lays out the page
        for part in [table, *table.select(":scope > *, :scope > * > *, :scope > * > tr > *")]:
            part.name = "div" if part.name in _TABLE_PARTS else part.name
    for block in page.select("div, dt, dd, summary, section, article, header, footer, aside"):
        block.insert_before(page.new_tag("p"))  # or the converter would run their words together
        block.insert_after(page.new_tag("p"))
    for cell in page("th"):
        cell.wrap(page.new_tag("td")).attrs = cell.attrs
        cell.name = "b"
    for power in page("sup"):
        power.insert(0, "^")
    for tag in page(True):  # the converter wants XML, in which odd names are errors
        tag.name = tag.name if tag.name.isalnum() else "span"
        tag.attrs = {name: tag[name] for name in _ATTRIBUTES if tag.has_attr(name)}
    return converted_html(str(page))


def _pdf(raw: bytes) -> Iterator[Block]:
    """One page at a time, so that a source names its page, and a scan costs only that page."""
    reader = open_pdf(raw)
    for field in hidden_fields(reader):
        field.get("/Parent", field).get_object().pop("/V", None)
    for number, page in enumerate(reader.pages):
        yield 2, f"page {number + 1}"
        (alone := pypdf.PdfWriter()).append(reader, pages=[number], import_outline=False)
        alone.write(saved := io.BytesIO())
        try:
            markdown = anydoc.to_markdown_bytes(saved.getvalue())
            yield from ((min(kind, TEXT), text) for kind, text in _html(_MARKDOWN.render(markdown)))
        except anydoc.NeedsOcrError:  # also raised for an empty page, and a scan that has had OCR
            yield TEXT, (text := " ".join(page.extract_text().split()))
            if not text and page.images:
                yield UNREAD, f"page {number + 1} (a scan needs OCR first)"


def _office(raw: bytes) -> Iterator[Block]:
    visible, unread = prepared(raw)
    yield from converted(visible)
    yield from ((UNREAD, what) for what in unread)


def _csv(raw: bytes) -> Iterator[Block]:
    text = _decode(raw)
    rows = split_rows(text, find_separator(text[:100_000]), strict=True)
    grid = [[Cell(" ".join(cell.split())) for cell in row] for row in rows]
    return ((ROW, row) for row in table_texts(grid))


FORMATS: dict[str, Callable[[bytes], Iterable[Block]]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".txt": lambda raw: [(TEXT, _decode(raw))],
    ".html": _html,
    ".htm": _html,
    ".pdf": _pdf,
    **dict.fromkeys(SUFFIXES, _office),
    ".csv": _csv,
    ".tsv": _csv,
}


def read_document(path: Path) -> list[Passage]:
    """One passage for each section, titled like `Leave › Sickness`.

    A passage with no text names, in its title, a part of the file that could not be read.
    """
    headings = {1: path.stem.replace("_", " ")}
    sections: list[tuple[str, list[str]]] = [(headings[1], [])]
    unread = []
    for kind, text in FORMATS[path.suffix.lower()](path.read_bytes()):
        if not (text := text.strip()):
            continue
        if kind == UNREAD:
            unread.append(Passage("document", str(path), text, ""))
        elif kind == ROW:  # a passage of its own, so that a search finds the one row
            sections += [(sections[-1][0], [text]), (sections[-1][0], [])]
        elif kind == TEXT:
            sections[-1][1].append(text)
        else:
            headings = {n: words for n, words in headings.items() if n < kind} | {kind: text}
            sections.append((" › ".join(headings.values())[-200:], []))
            if title := re.fullmatch(r"(?s)slide \d+: (.+)", text):  # often all that a slide says
                sections[-1][1].append(title[1])
    found = [Passage("document", str(path), title, "\n\n".join(texts)) for title, texts in sections]
    return [passage for passage in found if passage.text] + unread
