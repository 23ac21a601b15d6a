"""A model's Markdown as HTML that can run nothing and loads nothing."""

import re
from html import escape
from typing import Any

from markdown_it import MarkdownIt

_STYLE = (
    "<style>.ws-md{min-width:0;overflow-wrap:anywhere}.ws-md p{margin:0 0 .5em}"
    ".ws-md>:last-child{margin-bottom:0!important}.ws-md>:first-child{margin-top:0!important}"
    ".ws-md :is(h1,h2,h3,h4){font-size:1.1em}.ws-md pre{white-space:pre-wrap}</style>"
)


def _image(self: Any, tokens: Any, index: int, *_: Any) -> str:
    # A browser fetches an image unasked, and its address could carry private data away.
    image = tokens[index]
    return escape(f"[image: {image.content} ({image.attrGet('src')})]")


def _link_open(self: Any, tokens: Any, index: int, *_: Any) -> str:
    return ""


def _link_close(self: Any, tokens: Any, index: int, *_: Any) -> str:
    # The address is written out, so that a link's text cannot hide where it leads.
    link = next(token for token in reversed(tokens[:index]) if token.type == "link_open")
    return "" if link.markup == "autolink" else escape(f" ({link.attrGet('href')})")


def _emphasis(self: Any, tokens: Any, index: int, options: Any, env: dict[str, Any]) -> str:
    """In 2*3*4 or 2**3**2, the stars are arithmetic."""
    opened = env.setdefault("arithmetic", [])
    if tokens[index].nesting == 1:
        before = tokens[index - 1].content[-1:] if index else ""
        opened.append(before.isalnum() or before == ")")
    if opened[-1] if tokens[index].nesting == 1 else opened.pop():
        return tokens[index].markup
    return self.renderToken(tokens, index, options, env)


# "js-default" escapes raw HTML. With "reference", a line such as "[1]: notes.txt" would vanish.
_PARSER = MarkdownIt("js-default", {"breaks": True}).disable("reference")
_PARSER.add_render_rule("image", _image)
_PARSER.add_render_rule("link_open", _link_open)
_PARSER.add_render_rule("link_close", _link_close)
for _rule in ("em_open", "em_close", "strong_open", "strong_close"):
    _PARSER.add_render_rule(_rule, _emphasis)


def markdown_block(text: str) -> str | None:
    """The text as HTML, or None if it has no Markdown in it."""
    html = _PARSER.render(text)
    tags = set(re.findall(r"<(\w+)", html)) - {"p", "br"}
    if not tags or "\n" not in text and tags <= {"ol", "ul", "li", "hr"}:  # a bare "42." is no list
        return None
    return f'{_STYLE}<div class="ws-md">{html}</div>'
