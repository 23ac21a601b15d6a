"""Markdown, text, HTML, PDF and Word files as sections, each titled by where it stands."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import docx
import pypdf
from bs4 import BeautifulSoup, UnicodeDammit
from docx.table import Table
from markdown_it import MarkdownIt

from knowledge_assistant.passages import Passage
from workshop import WorkshopError

MAX_UNPACKED_BYTES = 200_000_000

Block = tuple[int, str]
"""A heading's level and its words, or 0 and ordinary text."""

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
    tokens = MarkdownIt().disable("lheading").parse(text)
    for token, words in zip(tokens, tokens[1:], strict=False):
        if token.type == "heading_open" and token.map:
            yield 0, "\n".join(lines[read_to : token.map[0]])
            yield int(token.tag[1]), words.content
            read_to = token.map[1]
    yield 0, "\n".join(lines[read_to:])


def _html(raw: bytes) -> Iterator[Block]:
    page = BeautifulSoup(raw, "html.parser")
    for unseen in page(["script", "style", "nav", "title", "template", "noscript"]):
        unseen.extract()
    # The browser's layout, in brief: \x01 ends a line, and \x00 stands on both sides of a heading.
    for tag in page(_BREAKS):
        tag.insert_before("\x01")
        tag.insert_after("\x01")
    for cell in page(["td", "th"]):
        cell.append(" | ")
    for heading in page(["h1", "h2", "h3", "h4", "h5", "h6"]):
        heading.replace_with(f"\0{heading.name[1]}{heading.get_text()}\0")
    for position, part in enumerate(page.get_text().split("\0")):
        level, text = (int(part[0]), part[1:]) if position % 2 else (0, part)
        lines = (" ".join(line.split()).removesuffix(" |") for line in text.split("\x01"))
        yield level, "\n".join(filter(None, lines))


def _pdf(raw: bytes) -> Iterator[Block]:
    reader = pypdf.PdfReader(io.BytesIO(raw))
    if reader.is_encrypted and not reader.decrypt(""):
        raise WorkshopError("it needs a password")
    for number, page in enumerate(reader.pages, 1):
        yield 2, f"page {number}"
        yield 0, " ".join(page.extract_text().split())


def _word(raw: bytes) -> Iterator[Block]:
    require_small_when_unpacked(zipfile.ZipFile(io.BytesIO(raw)))
    for part in docx.Document(io.BytesIO(raw)).iter_inner_content():
        if isinstance(part, Table):
            yield 0, "\n".join(" | ".join(cell.text for cell in row.cells) for row in part.rows)
        else:
            style = (part.style and part.style.name) or ""
            level = style.removeprefix("Heading ").replace("Title", "1")
            yield int(level) if level.isdigit() else 0, part.text


def require_small_when_unpacked(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise WorkshopError(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")


FORMATS: dict[str, Callable[[bytes], Iterable[Block]]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".txt": _plain,
    ".html": _html,
    ".htm": _html,
    ".pdf": _pdf,
    ".docx": _word,
}


def read_document(path: Path) -> list[Passage]:
    """One passage for each section, titled like `Leave › Sickness`."""
    headings = {1: path.stem.replace("_", " ")}
    sections: list[tuple[str, list[str]]] = [(headings[1], [])]
    for level, text in FORMATS[path.suffix.lower()](path.read_bytes()):
        if not text.strip():
            continue
        if level:
            headings = {n: words for n, words in headings.items() if n < level} | {level: text}
            sections.append((" › ".join(headings.values())[-200:], []))
        else:
            sections[-1][1].append(text.strip())
    return [
        Passage("document", str(path), title, "\n\n".join(texts))
        for title, texts in sections
        if texts
    ]
