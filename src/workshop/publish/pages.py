"""Lessons and scripts as pages of the site, with their solutions folded."""

import re
from html import escape
from pathlib import Path
from textwrap import indent

import nbformat

from workshop.course.generate import notebook_from
from workshop.course.quiz import CHOICE_CLASS
from workshop.exercises.blanks import BEGIN, blank, without_markers
from workshop.exercises.verdict import METADATA_KEY, PROGRESS_KEY
from workshop.publish.outputs import fenced, output_markdown


def with_folded_solution(code: str) -> str:
    shown = fenced(blank(code), "python")
    if BEGIN not in code:
        return shown
    return f'{shown}\n\n??? success "Solution"\n\n{indent(fenced(without_markers(code), "python"), "    ")}'


def diagram_html(source: str, *_: object, **__: object) -> str:
    """How the site writes a Mermaid block: as the theme expects it, but hidden from search."""
    return (
        f'<pre class="mermaid" data-search-exclude><code>{escape(source, quote=False)}</code></pre>'
    )


def script_page(script: Path) -> str:
    return f"# {script.name}\n\n{with_folded_solution(script.read_text(encoding='utf-8'))}\n"


def lesson_page(lesson: Path) -> str:
    built = nbformat.read(lesson.with_suffix(".ipynb"), 4)
    blocks = []
    for source, ran in zip(notebook_from(lesson).cells, built.cells, strict=True):
        if source.cell_type == "markdown":
            text = re.sub(r"\.ipynb\)", ".md)", source.source)
            text = text.replace(CHOICE_CLASS, f"{CHOICE_CLASS} data-search-exclude")
            blocks.append(text.replace("<details>", '<details class="question" markdown>'))
        else:
            # Left in, the author's verdicts and progress would look like the reader's own.
            personal = {METADATA_KEY, PROGRESS_KEY}
            ran.outputs = [
                out for out in ran.outputs if personal.isdisjoint(out.get("metadata", {}))
            ]
            blocks += [with_folded_solution(source.source), *output_markdown(ran)]
    return "\n\n".join(blocks) + "\n"
