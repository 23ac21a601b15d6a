"""The smallest replies that each provider's own client accepts: a tool call, then an answer."""

import json

import httpx2

from support.provider import well_behaved

ARGS = {"a": 6, "b": 7}


def openai(body):
    return well_behaved(body)


def deepseek(body):
    reply = well_behaved(body).json()
    reply["choices"][0]["message"]["reasoning_content"] = "own-field"
    return httpx2.Response(200, json=reply)


def openrouter(body):
    return httpx2.Response(200, json={**well_behaved(body).json(), "system_fingerprint": None})


def anthropic(body):
    content = [{"type": "text", "text": "42"}]
    if len(body["messages"]) == 1:
        content = [
            {"type": "thinking", "thinking": "Hm.", "signature": "own-field"},
            {"type": "tool_use", "id": "toolu_1", "name": "multiply", "input": ARGS},
        ]
    reply = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": content,
    }
    usage = {"input_tokens": 5, "output_tokens": 3}
    return httpx2.Response(200, json={**reply, "stop_reason": "end_turn", "usage": usage})


def google_genai(body):
    part = {"text": "42"}
    if len(body["contents"]) == 1:
        part = {"functionCall": {"name": "multiply", "args": ARGS}, "thoughtSignature": "own-fiel"}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return httpx2.Response(200, json={"candidates": [candidate]})


def ollama(body):
    message = {"role": "assistant", "content": "42"}
    if len(body["messages"]) == 1:
        call = {"function": {"name": "multiply", "arguments": ARGS}}
        message = {"role": "assistant", "content": "", "tool_calls": [call]}
    reply = {"model": "m", "message": message, "done": True, "done_reason": "stop"}
    return httpx2.Response(200, text=json.dumps(reply) + "\n")


DIALECTS = {
    "openai": openai,
    "azure_openai": openai,
    "anthropic": anthropic,
    "google_genai": google_genai,
    "deepseek": deepseek,
    "openrouter": openrouter,
    "ollama": ollama,
}
