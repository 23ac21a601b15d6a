"""A web page without its comments, its scripts, and what its own markup and styles hide."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tinycss2  # type: ignore[import-untyped]
from bs4 import BeautifulSoup, Comment, Tag
from soupsieve import SelectorSyntaxError

_NEVER_SHOWN = "script, template, [hidden], input[type=hidden], dialog:not([open])"
_HIDING = {"display": ("none",), "visibility": ("hidden", "collapse")}


def hides_something(raw: bytes) -> bool:
    return remove_hidden(BeautifulSoup(raw, "lxml"))


def remove_hidden(page: BeautifulSoup) -> bool:
    """Says whether there was anything to remove."""
    removed: list[Any] = page.select(_NEVER_SHOWN)
    removed += page.find_all(string=lambda text: isinstance(text, Comment))
    # In CSS the declaration of the highest rank wins, and among equals the last.
    ranked = sorted(_declarations(page), key=lambda one: (one[2].important, one[0]))
    winners = {(id(tag), said.lower_name): (tag, said) for _, tag, said in ranked}
    for tag, said in winners.values():
        if tinycss2.serialize(said.value).strip().lower() in _HIDING[said.lower_name]:
            # An invisible cell keeps its place, so that the columns stay in line.
            removed += [tag] if said.lower_name == "display" else tag.contents
    for element in removed:
        element.extract()
    return bool(removed)


def _declarations(page: BeautifulSoup) -> Iterator[tuple[tuple[int, ...], Tag, Any]]:
    """Each `display` or `visibility` declaration, with its rank and an element that it applies to."""
    for style in page("style"):
        for rule in _screen_rules(style.string or "", str(style.get("media", ""))):
            declared = _about_hiding(rule.content)
            # Commas inside brackets, as in :is(a, b), do not separate selectors.
            for selector in re.split(r",(?![^(\[]*[)\]])", tinycss2.serialize(rule.prelude)):
                rank = (0, selector.count("#"), len(re.findall(r"[.\[:]", selector)))
                with suppress(SelectorSyntaxError, NotImplementedError):  # such as ::before
                    for tag in page.select(selector) if declared else []:
                        yield from ((rank, tag, said) for said in declared)
    for tag in page.select("[style]"):
        yield from (((1,), tag, said) for said in _about_hiding(str(tag["style"])))


def _screen_rules(css: Any, media: str) -> Iterator[Any]:
    """Rules for printing, or for one size of screen, hide nothing from every reader."""
    if media.strip().lower() in ("", "all", "screen"):
        for rule in tinycss2.parse_stylesheet(css):
            if rule.type == "qualified-rule":
                yield rule
            elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer"):
                condition = tinycss2.serialize(rule.prelude) * (rule.lower_at_keyword == "media")
                yield from _screen_rules(rule.content or [], condition)


def _about_hiding(css: Any) -> list[Any]:
    found = tinycss2.parse_blocks_contents(css)
    return [one for one in found if one.type == "declaration" and one.lower_name in _HIDING]
