"""From any HTML to lines of text. It goes by the standard tags, and by no site's classes or ids."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urldefrag, urljoin

from bs4 import BeautifulSoup, Tag

MAX_CHARACTERS = 30_000
_UNSEEN = "head, script, style, template, noscript, nav, svg, [hidden], label, select, button"
_BLOCKS = "p div section article main header footer aside ul ol dl table br figure figcaption"
_BREAK = "\x1e"  # a line break in the source means nothing, so real ones are marked with this


def page_text(soup: BeautifulSoup) -> str:
    """One line for each block. This takes the soup apart, so read its links first."""
    described = list(_schema_org(soup))
    for tag in [*soup.select(_UNSEEN), *soup.find_all(style=re.compile(r"display:\s*none"))]:
        tag.extract()
    for meaning in soup.find_all("dd"):
        if (term := meaning.find_previous_sibling()) and term.name == "dt":
            _become(meaning, f"{_flat(term).rstrip(':')}: {_flat(meaning)}")
            term.clear()
    for furniture in soup.select("footer :is(li, h1, h2, h3, h4, h5, h6)"):
        furniture.name = "p"  # or "Privacy policy" would be one more item of the page's last list
    for table in soup.find_all("table"):
        if by_year := _by_year(table):
            _become(table, _BREAK.join(by_year))
    for row in soup.find_all("tr"):
        cells = row.find_all(["th", "td"], recursive=False)
        if not row.find(["table", "p", "h1", "h2", "h3", "ul"]):  # else the table is only layout
            _become(row, ": ".join(_flat(cell).rstrip(":") for cell in cells))
    for quote in soup.find_all("blockquote"):
        _become(quote, f"> {_flat(quote)}")
    for level in range(1, 7):
        for heading in soup.find_all(f"h{level}"):
            _become(heading, f"{'#' * level} {_flat(heading)}")
    for item in soup.find_all("li"):
        if item.get_text(strip=True):
            item.insert(0, f"{_BREAK}- ")
        item.append(_BREAK)
    for block in soup.find_all(_BLOCKS.split()):
        block.insert(0, _BREAK)
        block.append(_BREAK)
    # An item whose words are in a block of their own keeps its dash.
    flat = re.sub(rf"{_BREAK}- [\s{_BREAK}]+(?![\s#>-])", f"{_BREAK}- ", soup.get_text(" "))
    lines = [" ".join(line.split()) for line in flat.split(_BREAK)]
    text = "\n".join([*described, *(line for line in lines if line.strip("#->: "))])
    return re.sub(r" (?=[,.;:] |[,.;:]$)", "", text, flags=re.MULTILINE)[:MAX_CHARACTERS]


def links(root: Tag, base: str) -> Iterator[tuple[Tag, str]]:
    """Each link to a web page, with its whole address."""
    for link in root.find_all("a", href=True):
        with suppress(ValueError):  # not an address at all
            url = urldefrag(urljoin(base, str(link["href"]).strip())).url
            if url.startswith(("http://", "https://")):
                yield link, url


def _by_year(table: Tag) -> list[str]:
    """Each cell as "Revenue in 2024: $9M", if years head the table's columns or its rows."""
    if table.find("table"):
        return []
    rows = [[_flat(cell) for cell in row.find_all(["th", "td"])] for row in table.find_all("tr")]
    if len(rows) < 2 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return []
    for head, *body in (rows, [list(column) for column in zip(*rows, strict=True)]):
        # With one year, "Founded | 2012" would pass for a heading.
        if head[2:] and all(re.fullmatch(r"(FY ?)?(19|20)\d\d", cell) for cell in head[1:]):
            return [
                f"{label} in {year[-4:]}: {value}"
                for label, *values in body
                for year, value in zip(head[1:], values, strict=True)
            ]
    return []


def _flat(tag: Tag) -> str:
    return " ".join(tag.get_text(" ").split())


def _become(tag: Tag, line: str) -> None:
    tag.string = f"{_BREAK}{line}{_BREAK}"


def _schema_org(soup: BeautifulSoup) -> Iterator[str]:
    """What the page tells search engines about its organisation, as lines like any others."""
    for script in soup.find_all("script", type="application/ld+json"):
        try:
            data: Any = json.loads(script.get_text())
        except (ValueError, RecursionError):
            continue
        things = data.get("@graph", [data]) if isinstance(data, dict) else data
        for thing in things if isinstance(things, list) else []:
            if isinstance(thing, dict) and re.search(
                "Organization|Corporation|Business|ProfessionalService", str(thing.get("@type"))
            ):
                for key, label in (("foundingDate", "Founded"), ("numberOfEmployees", "Employees")):
                    value = thing.get(key)
                    if value := value.get("value") if isinstance(value, dict) else value:
                        yield " ".join(f"{label}: {value}".split())
