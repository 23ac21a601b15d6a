"""An MCP tool's result as one string, the only form of result that every provider takes."""

import json
import re
from typing import Any

from mcp import types


def result_text(result: types.CallToolResult) -> str:
    text = "\n".join(map(_block_text, result.content))
    if result.structuredContent is not None and not _repeats_content(result):
        text = f"{text}\n{json.dumps(result.structuredContent, ensure_ascii=False)}".strip()
    if result.isError and not text.startswith("Error"):
        return f"Error: {text}"
    return text if text.strip() else "[The tool returned nothing.]"


def _repeats_content(result: types.CallToolResult) -> bool:
    """Servers send their data as text too, and wrap a bare value in an object with one key."""
    data = result.structuredContent or {}
    if not result.content:
        return False
    forms = [data, *data.values()] if len(data) == 1 else [data]
    texts = [block.text for block in result.content if isinstance(block, types.TextContent)]
    values = [_parsed(text) for text in texts]
    blocks = [block.model_dump(mode="json", exclude_none=True) for block in result.content]
    return any(form in forms for form in [*texts, *values, texts, values, blocks])


def _parsed(text: str) -> Any:
    """The JSON that a text is, or that follows its summary."""
    start = found.start() if (found := re.search(r"[{\[]", text)) else 0
    try:
        return json.JSONDecoder().raw_decode(text, start)[0] if found else json.loads(text)
    except (ValueError, RecursionError):
        return text


def _block_text(block: types.ContentBlock) -> str:
    if isinstance(block, types.TextContent):
        return block.text
    if isinstance(block, types.ResourceLink):
        return f"[A link to {block.name}: {block.uri}]"
    source = block.resource if isinstance(block, types.EmbeddedResource) else block
    if isinstance(source, types.TextResourceContents):
        return source.text
    return (
        f"[The tool returned a file ({source.mimeType or 'binary'}), which cannot be shown here.]"
    )
