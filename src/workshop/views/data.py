"""JSON, wire traffic, source code and tool lists."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from langchain_core.tools import BaseTool

from workshop.mcp.raw_stdio import Line
from workshop.views import view
from workshop.views.view import View, html_view, panel, text_block

_WIDTH = 92


def compact_json(value: Any, column: int = 0, depth: int = 0) -> str:
    """JSON with each part on one line where it fits, because a wall of brackets hides the shape."""
    flat = json.dumps(value, ensure_ascii=False, default=str)
    if column + len(flat) <= _WIDTH or not isinstance(value, dict | list) or not value:
        return flat
    margin = "  " * (depth + 1)
    if isinstance(value, dict):
        labelled = [(f"{margin}{json.dumps(str(key))}: ", item) for key, item in value.items()]
    else:
        labelled = [(margin, item) for item in value]
    lines = [label + compact_json(item, len(label), depth + 1) for label, item in labelled]
    return f"{flat[0]}\n" + ",\n".join(lines) + f"\n{margin[2:]}{flat[-1]}"


def code_view(code: str, language: str) -> View:
    fence = "`" * max(3, code.count("`") + 1) if "```" in code else "```"
    return View(code, {"text/markdown": f"{fence}{language}\n{code}\n{fence}"})


def json_view(value: Any) -> View:
    return code_view(compact_json(value), "json")


def source_view(path: Path) -> View:
    return code_view(path.read_text(encoding="utf-8-sig").rstrip(), "python")


def wire_view(lines: Sequence[Line]) -> View:
    texts, panels = [], []
    for line in lines:
        label, colour = (
            ("client → server", view.BLUE) if line.sent else ("server → client", view.GREEN)
        )
        if line.message is None:
            label, colour = f"{label}: not JSON-RPC!", view.RED
        body = compact_json(line.message) if line.message else line.text
        texts.append(f"{label}\n{body}")
        panels.append(panel(colour, f"<b>{label}</b>{text_block(body, code=True)}"))
    return html_view("\n".join(texts), "".join(panels))


def tools_view(tools: Sequence[BaseTool]) -> View:
    rows = [(f"{tool.name}({', '.join(tool.args)})", tool.description) for tool in tools]
    panels = [
        panel(view.GREEN, f"<b><code>{escape(name)}</code></b>{text_block(about)}")
        for name, about in rows
    ]
    return html_view("\n".join(f"{name}: {about}" for name, about in rows), "".join(panels))
