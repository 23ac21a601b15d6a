"""A stored cell's outputs, as Markdown."""

import re
from html import escape

from nbformat import NotebookNode

_STYLE_SHEET = re.compile(r"<style>.*?</style>", re.S)


def fenced(text: str, language: str) -> str:
    return f"````{language}\n{text.rstrip()}\n````"


def output_markdown(cell: NotebookNode) -> list[str]:
    blocks = []
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "text/html" in data:
            # On one line, so that no Markdown reader finds paragraphs inside it.
            html = _STYLE_SHEET.sub(lambda sheet: sheet[0].replace("\n", " "), data["text/html"])
            flat = html.replace("\n", "&#10;")
            blocks.append(f'<div class="output">{flat}</div>')
        elif "image/png" in data:
            alt = escape(output["metadata"].get("image/png", {}).get("alt", ""))
            blocks.append(f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"]}">')
        elif "text/vnd.mermaid" in data:
            blocks.append(fenced(data["text/vnd.mermaid"], "mermaid"))
        elif "text/markdown" in data:
            blocks.append(data["text/markdown"])
        else:
            blocks.append(fenced(output.get("text") or data["text/plain"], "text"))
    return blocks
