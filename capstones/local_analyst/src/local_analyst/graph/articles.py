"""Reading a list of articles from a CSV or Excel file."""

import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from local_analyst.tables.columns import tidied
from local_analyst.tables.layout import MISSING
from local_analyst.tables.options import saved_with
from local_analyst.tables.reading import read_data_cells
from workshop import WorkshopError

MAX_ROWS = 200_000
HEADINGS = {
    "title": ("title", "article", "article title"),
    "authors": ("authors", "author"),
    "topics": ("topics", "topic", "keywords"),
    "year": ("year", "publication year"),
}


@dataclass
class Article:
    title: str
    year: int | None
    authors: list[str] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)


def read_articles(file: Path) -> tuple[list[Article], list[str]]:
    """The articles, and notes on the reading. Rows with one title and year are one article."""
    cells = read_data_cells(file, saved_with(file))
    if len(cells.texts) > MAX_ROWS:
        raise WorkshopError(f"{file.name} has over {MAX_ROWS:,} rows, which is the graph's limit.")
    found = {name.casefold(): name for name in cells.texts}
    columns: dict[str, list[str]] = {}
    for wanted, spellings in HEADINGS.items():
        if name := next((found[s] for s in spellings if s in found), None):
            texts = (" ".join(text.split()) for text in tidied(cells.texts[name]))
            columns[wanted] = ["" if text in MISSING else text for text in texts]
        elif wanted in ("title", "authors"):
            raise WorkshopError(
                f"{file.name} has no column {wanted!r}, only {list(found.values())[:12]}. "
                "It needs title and authors, and may have topics and year."
            )
        else:
            cells.notes.append(f"There is no column {wanted!r}.")
            columns[wanted] = [""] * len(cells.texts)
    authors = _lists(columns["authors"], _between_authors(columns["authors"], cells.notes))
    topics = _lists(columns["topics"], "[;|]" if ";" in "".join(columns["topics"]) else "[|,]")
    articles: dict[tuple[str, int | None], Article] = {}
    for title, written, names, subjects in zip(
        columns["title"], columns["year"], authors, topics, strict=True
    ):
        if not title:
            raise WorkshopError(f"The row with the authors {names} has no title.")
        year = _year(written, title)
        article = articles.setdefault((title.casefold(), year), Article(title, year))
        article.authors = list(dict.fromkeys(article.authors + names))
        article.topics = list(dict.fromkeys(article.topics + subjects))
    return list(articles.values()), cells.notes


def _between_authors(cells: list[str], notes: list[str]) -> str:
    # "Okafor, Ada" is one person and "Ada Okafor, Ben Li" is two. Only the first form is certain.
    one_name = r"[^, ]+, [^,]+|[^,]+, [^, ]+|[^,]+"
    joining = " and | & "
    if any(re.search("[;|]", cell) for cell in cells):
        for name in (name.strip() for cell in cells for name in re.split("[;|]", cell)):
            if name and (re.search(joining, name) or not re.fullmatch(one_name, name)):
                notes.append(f"{name[:80]!r} counts as one author. Put a semicolon between two.")
                break
        return "[;|]"
    for cell in cells:
        if cell and not all(re.fullmatch(one_name, name) for name in re.split(joining, cell)):
            raise WorkshopError(
                f"The commas in {cell[:80]!r} could be inside names or between them. "
                "Put a semicolon between authors."
            )
    return joining


def _lists(cells: list[str], between: str) -> list[list[str]]:
    """Each cell's names. Those that differ only in case, width or a full stop are the same."""
    first_seen: dict[str, str] = {}
    split = ([name.strip() for name in re.split(between, cell)] for cell in cells)
    return [[first_seen.setdefault(_bare(name), name) for name in names if name] for names in split]


def _bare(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _year(text: str, title: str) -> int | None:
    if year := re.fullmatch(r"(\d{4})([.,]0+|-\d\d-\d\d.*)?", text):
        return int(year[1])
    if text:
        raise WorkshopError(
            f"The year of {title[:60]!r} is {text[:20]!r}. Write it as four digits."
        )
    return None
