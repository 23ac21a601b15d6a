"""Adapting a tool's JSON Schema, since one that a provider refuses fails every request."""

import json
from typing import Any

from langchain_core.utils.json_schema import dereference_refs


def portable(schema: dict[str, Any]) -> dict[str, Any]:
    """It may allow more than the original. The server still checks each call."""
    whole = dereference_refs(schema, skip_keys=[])
    for key in ("$schema", "$defs", "definitions"):
        whole.pop(key, None)
    return {"properties": {}, **_adapted(_as_one_object(whole)), "type": "object"}


def _as_one_object(schema: dict[str, Any]) -> dict[str, Any]:
    """OpenAI and Anthropic take no anyOf, oneOf or allOf at the root."""
    merged = {
        k: v for k, v in schema.items() if k not in ("anyOf", "oneOf", "allOf", "not", "enum")
    }
    choices: dict[str, list[Any]] = {}
    required = list(schema.get("required", []))
    for keyword in ("allOf", "anyOf", "oneOf"):
        branches = [_as_one_object(branch) for branch in schema.get(keyword, [])]
        for branch in branches:
            for name, field in branch.get("properties", {}).items():
                if field not in choices.setdefault(name, []):
                    choices[name].append(field)
        needs = [branch.get("required", []) for branch in branches]
        holds = any if keyword == "allOf" else all
        required += [
            name for own in needs for name in own if holds(name in other for other in needs)
        ]
    if choices:
        found = {name: one[0] if len(one) == 1 else {"anyOf": one} for name, one in choices.items()}
        merged["properties"] = found | schema.get("properties", {})
    return merged | ({"required": list(dict.fromkeys(required))} if required else {})


def _adapted(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_adapted(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    parts = {key: _adapted(part) for key, part in schema.items()}
    if schema.get("type") == "array":  # OpenAI wants `items`, which JSON Schema does not
        parts.setdefault("items", {})
    values = schema.get("enum")
    if isinstance(values, list) and not all(isinstance(value, str) for value in values):
        del parts["enum"]  # Gemini takes only strings there
        parts["description"] = (
            f"{parts.get('description', '')} One of {json.dumps(values)}.".strip()
        )
    return parts


def alternatives(schema: dict[str, Any]) -> str:
    """A sentence for the tool's description, in place of the root's anyOf or oneOf."""
    whole = dereference_refs(schema, skip_keys=[])
    branches = [*whole.get("anyOf", []), *whole.get("oneOf", [])]
    needs = list(dict.fromkeys(" and ".join(branch.get("required", [])) for branch in branches))
    return f" Give {', or '.join(needs)}." if len(needs) > 1 and all(needs) else ""
