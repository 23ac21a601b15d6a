"""Self-marking questions: a Markdown task list becomes choices that say, when clicked, if they are right.

They are plain `<details>` elements, because those work with no kernel and no script: in an untrusted
notebook, on the site and on a slide.
"""

import re

from markdown_it import MarkdownIt

from workshop.errors import WorkshopError, quoted
from workshop.views.view import GREEN, RED

_CHOICE = re.compile(r"^- \[([ xX])\] (.+)\n((?: +\S.*\n)*)", re.M)
_CHOICES = re.compile(rf"(?:{_CHOICE.pattern})+", re.M)
CHOICE_CLASS = 'class="choice"'
_BOX = "border:1px solid #7c859488;border-radius:6px;padding:0.4em 0.8em;margin:0.4em 0"


def with_choices(markdown: str) -> str:
    """Each choice is `- [ ] text` or `- [x] text`, with its reason indented below it."""
    return _CHOICES.sub(_question, f"{markdown}\n").removesuffix("\n")


def _question(found: re.Match[str]) -> str:
    choices = _CHOICE.findall(found[0])
    if not all(reason for _, _, reason in choices):
        return found[0]  # an ordinary list of things to do
    if sum(mark != " " for mark, _, _ in choices) != 1:
        raise WorkshopError(f"Mark exactly one choice with [x], near {quoted(choices[0][1], 60)}.")
    inline, boxes = MarkdownIt("commonmark").renderInline, []
    for mark, text, reason in choices:
        colour, verdict = (RED, "✗ No.") if mark == " " else (GREEN, "✓ Right.")
        boxes.append(
            f'<details {CHOICE_CLASS} style="{_BOX}">'
            f'<summary style="cursor:pointer">{inline(text)}</summary>'
            f'<div style="margin-top:0.4em"><b style="color:{colour}">{verdict}</b> '
            f"{inline(' '.join(reason.split()))}</div></details>\n"
        )
    return "".join(boxes)
