"""Documents, slides and spreadsheets as sections, each titled by the headings above it."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import mammoth  # type: ignore[import-untyped]
import pptx
import pypdf
from bs4 import BeautifulSoup, UnicodeDammit
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook

from knowledge_assistant.passages import Passage
from knowledge_assistant.reading.tables import html_rows, labelled_rows
from knowledge_assistant.visible import visible_copy
from workshop import WorkshopError

Block = tuple[int, str]
"""A heading's level and its words, or 0 and ordinary text, or ROW and a row of a table."""
ROW = -1

_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
_BREAKS = "p div li tr br pre blockquote section article dt dd table".split()  # noqa: SIM905


def _decode(raw: bytes) -> str:
    text = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise WorkshopError("it is not text; if it should be, save it again as UTF-8")
    return "\n".join(text.splitlines())


def _plain(raw: bytes) -> Iterator[Block]:
    yield 0, _decode(raw)


def _markdown(raw: bytes) -> Iterator[Block]:
    text = _decode(raw)
    lines, read_to = text.split("\n"), 0
    # A parser, because a line that starts with # may be a comment in a code block.
    parser = MarkdownIt().disable("lheading").enable("table")
    tokens = parser.parse(text)
    for token, words in zip(tokens, tokens[1:], strict=False):
        if token.type == "heading_open" and token.map:
            yield 0, "\n".join(lines[read_to : token.map[0]])
            yield int(token.tag[1]), words.content
            read_to = token.map[1]
        elif token.type == "table_open" and token.map:
            yield 0, "\n".join(lines[read_to : token.map[0]])
            read_to = token.map[1]
            yield from _html(parser.render("\n".join(map(str.strip, lines[slice(*token.map)]))))
    yield 0, "\n".join(lines[read_to:])


def _html(raw: bytes | str) -> Iterator[Block]:
    page = BeautifulSoup(raw, "html.parser")
    for unseen in page(["script", "style", "nav", "title", "noscript"]):
        unseen.extract()
    # Two markers survive get_text: \x01 ends a line, and \x00 encloses a heading or a table's row.
    for table in page("table"):
        if not table.find(["table", *_HEADINGS]):  # otherwise it only lays out the page
            table.replace_with("".join(f"\0r{row}\0" for row in labelled_rows(html_rows(table))))
    for tag in page(_BREAKS):
        tag.insert_before("\x01")
        tag.insert_after("\x01")
    for cell in page(["td", "th"]):
        cell.append(" | ")
    for heading in page(_HEADINGS):
        heading.replace_with(f"\0{heading.name[1]}{heading.get_text()}\0")
    for position, part in enumerate(page.get_text().split("\0")):
        if position % 2 and part[0] == "r":
            yield ROW, part[1:]
            continue
        level, text = (int(part[0]), part[1:]) if position % 2 else (0, part)
        lines = (" ".join(line.split()).removesuffix(" |") for line in text.split("\x01"))
        yield level, "\n".join(filter(None, lines))


def _pdf(raw: bytes) -> Iterator[Block]:
    for number, page in enumerate(pypdf.PdfReader(io.BytesIO(raw)).pages, 1):
        yield 2, f"page {number}"
        yield 0, " ".join(page.extract_text().split())


def _word(raw: bytes) -> Iterator[Block]:
    styles = "p[style-name='Title'] => h1:fresh"
    yield from _html(
        mammoth.convert_to_html(io.BytesIO(raw), style_map=styles, convert_image=lambda _: []).value
    )


def _slides(raw: bytes) -> Iterator[Block]:
    for number, slide in enumerate(pptx.Presentation(io.BytesIO(raw)).slides, 1):
        title = slide.shapes.title
        yield 2, " ".join(f"slide {number}: {title.text}".split()) if title else f"slide {number}"
        yield from _shapes(slide.shapes)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            yield 0, notes.text


def _shapes(shapes: Any) -> Iterator[Block]:
    for shape in shapes:
        if shape.has_text_frame:
            yield 0, shape.text.replace("\v", "\n")
        elif getattr(shape, "has_table", False):
            yield from _table([cell.text for cell in row.cells] for row in shape.table.rows)
        yield from _shapes(getattr(shape, "shapes", []))  # a group


def _workbook(raw: bytes) -> Iterator[Block]:
    with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
        for name in book.sheet_names:
            yield 2, name
            yield from _table(book.get_sheet_by_name(name).to_python())


def _csv(raw: bytes) -> Iterator[Block]:
    text = _decode(raw)
    separator = max(",;\t", key=text.partition("\n")[0].count)
    yield from _table(csv.reader(io.StringIO(text), delimiter=separator, strict=True))


def _table(rows: Iterable[Iterable[object]]) -> Iterator[Block]:
    return ((ROW, row) for row in labelled_rows(rows))


FORMATS: dict[str, Callable[[bytes], Iterable[Block]]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".txt": _plain,
    ".html": _html,
    ".htm": _html,
    ".pdf": _pdf,
    ".docx": _word,
    ".pptx": _slides,
    ".xlsx": _workbook,
    ".csv": _csv,
    ".tsv": _csv,
}


def read_document(path: Path) -> list[Passage]:
    """One passage for each section, titled like `Leave › Sickness`."""
    headings = {1: path.stem.replace("_", " ")}
    sections: list[tuple[str, list[str]]] = [(headings[1], [])]
    for level, text in FORMATS[path.suffix.lower()](visible_copy(path)):
        if not text.strip():
            continue
        if level == ROW:  # a passage of its own, so that a search finds the one row
            sections += [(sections[-1][0], [text]), (sections[-1][0], [])]
        elif level:
            headings = {n: words for n, words in headings.items() if n < level} | {level: text}
            sections.append((" › ".join(headings.values())[-200:], []))
        else:
            sections[-1][1].append(text.strip())
    return [
        Passage("document", str(path), title, "\n\n".join(texts))
        for title, texts in sections
        if texts
    ]
