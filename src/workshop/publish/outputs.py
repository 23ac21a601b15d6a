"""A stored cell's outputs, as Markdown."""

from html import escape

from nbformat import NotebookNode


def fenced(text: str, language: str) -> str:
    return f"````{language}\n{text.rstrip()}\n````"


def output_markdown(cell: NotebookNode) -> list[str]:
    blocks = []
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if "text/html" in data:
            # On one line, so that no Markdown reader finds paragraphs inside it.
            style, _, html = data["text/html"].rpartition("</style>")
            flat = style.replace("\n", " ") + "</style>" * bool(style) + html.replace("\n", "&#10;")
            blocks.append(f'<div class="output">{flat}</div>')
        elif "image/png" in data:
            alt = escape(output["metadata"].get("image/png", {}).get("alt", ""))
            blocks.append(f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"]}">')
        elif "text/vnd.mermaid" in data:
            blocks.append(fenced(data["text/vnd.mermaid"], "mermaid"))
        else:
            text = output.get("text") or data["text/plain"]
            blocks.append(data.get("text/markdown") or fenced(text, "text"))
    return blocks
