"""Other people's schemas and results, in the form that a model gets."""

import pytest
from mcp.types import CallToolResult, TextContent

from support_desk.interop.results import result_text
from support_desk.interop.schemas import alternatives, portable


@pytest.mark.parametrize(
    ("texts", "data", "added"),
    [
        (["Found 2."], {"ids": [7, 9]}, '\n{"ids": [7, 9]}'),
        (["Found [2]."], {"ids": [7, 9]}, '\n{"ids": [7, 9]}'),
        (['{\n "b": 2,\n "a": 1\n}'], {"a": 1, "b": 2}, ""),
        (['Found: {"a": 1, "b": 2}'], {"a": 1, "b": 2}, ""),
        (["Found.", '{"a": 1, "b": 2}'], {"a": 1, "b": 2}, ""),
        (["5"], {"result": 5}, ""),
        (["5"], {"result": "5"}, ""),
        (["x", "y"], {"result": ["x", "y"]}, ""),
        (['{"a": 1}', '{"a": 2}'], {"result": [{"a": 1}, {"a": 2}]}, ""),
    ],
)
def test_structured_content_is_given_once(texts, data, added):
    content = [TextContent(type="text", text=text) for text in texts]
    result = CallToolResult(content=content, structuredContent=data)
    assert result_text(result) == "\n".join(texts) + added


@pytest.mark.parametrize(
    ("keyword", "required", "said"),
    [
        ("anyOf", ["shop"], " Give shop and id, or shop and name."),
        ("oneOf", ["shop"], " Give shop and id, or shop and name."),
        ("allOf", ["shop", "id", "name"], ""),
    ],
)
def test_a_root_of_several_schemas_becomes_one_object(keyword, required, said):
    text, size = {"type": "string"}, {"type": "integer", "enum": [1, 2]}
    by_id = {"properties": {"shop": text, "id": size}, "required": ["shop", "id"]}
    by_name = {"properties": {"shop": text, "name": text}, "required": ["shop", "name"]}
    schema = {keyword: [by_id, by_name]}
    fields = {
        "shop": text,
        "id": {"type": "integer", "description": "One of [1, 2]."},
        "name": text,
    }
    assert portable(schema) == {"type": "object", "properties": fields, "required": required}
    assert alternatives(schema) == said
