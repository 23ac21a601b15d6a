"""Chat completions that refuse what OpenAI's API reference rules out, then call the named tools."""

import json
import re

import httpx2


def schema_problems(schema):
    if isinstance(schema, dict):
        if schema.get("type") == "array" and "items" not in schema:
            yield "array schema missing items"
        if not all(isinstance(value, str) for value in schema.get("enum", [])):
            yield "enum values must be strings"  # Gemini's rule
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else []:
        yield from schema_problems(part)


def problems(body):
    functions = [tool["function"] for tool in body.get("tools", [])]
    if len(functions) > 128:
        yield "too many tools"
    if len({function["name"] for function in functions}) < len(functions):
        yield "tool names must be unique"  # Anthropic's rule
    for function in functions:
        # The first character is Gemini's rule.
        if not re.fullmatch(r"[a-zA-Z_][a-zA-Z0-9_-]{0,63}", function["name"]):
            yield f"invalid name {function['name']}"
        if function["parameters"].get("type") != "object":
            yield "schema must be of type object"
        if {"anyOf", "oneOf", "allOf", "enum", "not"} & function["parameters"].keys():
            yield "no anyOf, oneOf, allOf, enum or not at the top level"
        if "properties" not in function["parameters"]:
            yield "object schema missing properties"
        yield from schema_problems(function["parameters"])
    for content in [
        message["content"] for message in body["messages"] if message["role"] == "tool"
    ]:
        if not isinstance(content, str) and any(part["type"] != "text" for part in content):
            yield "a tool message takes only text"
    if len(json.dumps(body)) > 500_000:
        yield "context length exceeded"


def calling(*calls):
    """Makes these (name, arguments) calls in one turn, then answers with their results as JSON."""

    def answer(body):
        if found := list(problems(body)):
            error = {"message": "; ".join(found), "type": "invalid_request_error"}
            return httpx2.Response(400, json={"error": error})
        results = [message["content"] for message in body["messages"] if message["role"] == "tool"]
        message = {"role": "assistant", "content": json.dumps(results) if results else None}
        if not results:
            message["tool_calls"] = [
                {
                    "id": f"call_{number}",
                    "type": "function",
                    "function": {"name": name, "arguments": json.dumps(arguments)},
                }
                for number, (name, arguments) in enumerate(calls)
            ]
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "stop" if results else "tool_calls",
        }
        reply = {"id": "c1", "object": "chat.completion", "created": 1, "model": body["model"]}
        return httpx2.Response(200, json={**reply, "choices": [choice]})

    return answer
