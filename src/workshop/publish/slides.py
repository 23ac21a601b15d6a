"""A core lesson as a reveal.js deck.

Goals, diagrams, exercises with their solutions, and closing questions become slides by themselves.
A comment in the source picks any other block. All the other prose becomes speaker notes.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import nbformat
from markdown_it import MarkdownIt

from workshop.course.generate import SLIDE_MARK
from workshop.exercises.blanks import BEGIN, without_markers
from workshop.publish.outputs import output_markdown

_markdown = MarkdownIt("commonmark").enable("table")
_BLOCK = re.compile(
    r"(?:<!--.*?-->\n)*(?:```.*?\n```|<details>.*?</details>|\S.*?)(?=\n\n|\n\Z)", re.S
)
_FUNCTION_HEAD = re.compile(r'^(?:async def|def|class) [^\n]*:$(?:\n +""".*""")?', re.M)
_GOALS = "**By the end you can**"
_NO_PROSE = "Give the room time to read this, then ask what it shows or where theirs differs."


@dataclass
class Slide:
    title: str
    blocks: list[str]
    notes: list[str] = field(default_factory=list)

    @property
    def speaker_notes(self) -> list[str]:
        prose = [block for block in self.blocks if not block.startswith(("```", "<", "|"))]
        return self.notes or prose or [_NO_PROSE]


def _blocks(lesson: Path) -> Iterator[tuple[list[tuple[str, str]], str, list[str]]]:
    """Each block of the source, with its marks and, if it is a code cell, its outputs."""
    cells = (
        c for c in nbformat.read(lesson.with_suffix(".ipynb"), 4).cells if c.cell_type == "code"
    )
    for marked in _BLOCK.findall(lesson.read_text(encoding="utf-8")):
        block = SLIDE_MARK.sub("", marked)
        outputs = output_markdown(next(cells)) if block.startswith("```python") else []
        yield SLIDE_MARK.findall(marked), block, outputs


def _is_short_text(outputs: list[str]) -> bool:
    """A few printed lines mean nothing on a slide without the paragraph that leads to them."""
    return len(outputs) == 1 and outputs[0].startswith("```") and outputs[0].count("\n") <= 7


def deck(lesson: Path) -> list[Slide]:
    slides: list[Slide] = []
    section, heading, notes = "", "", list[str]()

    def add(title: str, *blocks: str) -> None:
        slides.append(Slide(title, list(blocks), notes.copy()))
        notes.clear()

    for marks, block, outputs in _blocks(lesson):
        if block.startswith("#"):
            heading = re.sub(r"^#+ (\d\. )?", "", block)
            if not slides or heading.startswith("Exercise"):
                add(heading)
            slides[-1].notes += notes  # a section's remaining prose becomes speaker notes
            notes.clear()
            section = section if heading.startswith("Exercise") else heading
        elif heading.startswith("Exercise"):
            slides[-1].blocks.append(block)
            heading = section if block.startswith("**Done when**") else heading
        elif BEGIN in block:
            if head := _FUNCTION_HEAD.search(block):
                slides[-1].blocks.insert(0, f"```python\n{head[0]}\n```")
            add("One solution", without_markers(block))
        elif marks:
            for where, output in marks:
                shown = outputs if output else [block]
                if where == "slide":
                    alone = len(marks) == 1 and output and _is_short_text(outputs)
                    caption = notes[-1:] if alone else []
                    add(heading, *caption, *shown)
                else:
                    slides[-1].blocks += shown
        elif block.startswith(("```mermaid", "![")):
            add(heading, block)
        elif question := re.match(r"<details><summary>(.*?)</summary>(.*)</details>", block, re.S):
            if heading == "What you built":
                if slides[-1].title != "Questions":
                    add("Questions")
                slides[-1].blocks.append(f"- {question[1]}")
            slides[-1].notes.append(f"**{question[1]}** {question[2].strip()}")
        elif notes[-1:] == [_GOALS]:
            slides[0].blocks += [notes.pop(), block]
        elif block.startswith(f"{_GOALS} "):
            slides[0].blocks.append(block)
        elif not block.startswith("```"):
            notes.append(block)
    slides[-1].notes += notes
    return slides


def _without_links(block: str) -> str:
    if block.startswith(("<div", "```")):  # code, or a cell's output, which may hold a script
        return block
    text = re.sub(r"(?<!!)\[([^\]]+)\]\([^)\s]+\)", r"\1", block)
    return text.replace("](../", "](../lessons/")


def _html(blocks: list[str]) -> str:
    html = _markdown.render("\n\n".join(map(_without_links, blocks)))
    mermaid = r'<pre><code class="language-mermaid">(.*?)</code></pre>'
    return re.sub(mermaid, r'<div class="mermaid">\1</div>', html, flags=re.S)


def deck_page(lesson: Path) -> str:
    slides = deck(lesson)
    sections = "\n".join(
        f"<section><h2>{_markdown.renderInline(slide.title)}</h2>"
        f'<div class="body">{_html(slide.blocks)}</div>'
        f'<aside class="notes">{_html(slide.speaker_notes)}</aside></section>'
        for slide in slides
    )
    page = Path(__file__).with_name("deck.html").read_text(encoding="utf-8")
    return page.replace("{title}", escape(slides[0].title)).replace("{sections}", sections)
