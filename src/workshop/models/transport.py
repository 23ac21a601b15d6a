"""A chat-completions endpoint inside this process, so that no server or network is needed."""

import json
import re
from collections.abc import Callable, Iterator
from uuid import uuid4

import httpx2

from workshop.models.reply import Reply
from workshop.models.request import BadRequest, Json, validate

Responder = Callable[[Json], tuple[str, Reply]]
"""Takes a request's body, and gives the name of whatever answered it with the reply."""


def in_process_transport(respond: Responder) -> httpx2.MockTransport:
    def handle(http_request: httpx2.Request) -> httpx2.Response:
        return completion_response(json.loads(http_request.content), respond)

    return httpx2.MockTransport(handle)


def completion_response(request: Json, respond: Responder) -> httpx2.Response:
    try:
        validate(request)
        model, reply = respond(request)
    except BadRequest as error:
        body = {"error": {"message": str(error), "type": "invalid_request_error"}}
        return httpx2.Response(400, json=body)
    message = _message(reply, request)
    finish = "tool_calls" if reply.calls else "stop"
    envelope = {"id": f"chatcmpl-{uuid4().hex}", "created": 0, "model": model}
    usage = _usage(request, message)
    if not request.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": finish}
        completion = {**envelope, "object": "chat.completion", "choices": [choice], "usage": usage}
        return httpx2.Response(200, json=completion)
    chunks: list[Json] = [{"choices": [{"index": 0, "delta": d}]} for d in _deltas(message)]
    chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]})
    if (request.get("stream_options") or {}).get("include_usage"):
        chunks.append({"choices": [], "usage": usage})
    events = [json.dumps({**envelope, "object": "chat.completion.chunk", **c}) for c in chunks]
    stream = "".join(f"data: {event}\n\n" for event in [*events, "[DONE]"])
    return httpx2.Response(200, text=stream, headers={"content-type": "text/event-stream"})


def _message(reply: Reply, request: Json) -> Json:
    if reply.refused:
        return {"role": "assistant", "content": None, "refusal": reply.text}
    message: Json = {"role": "assistant", "content": reply.text or None}
    # Ids continue from the history's calls, so they are unique and the same in every run.
    earlier = sum(len(m.get("tool_calls") or []) for m in request["messages"])
    if reply.calls:
        message["tool_calls"] = [
            {
                "id": f"call_{number}",
                "type": "function",
                "function": {
                    "name": call.name,
                    "arguments": call.args if isinstance(call.args, str) else json.dumps(call.args),
                },
            }
            for number, call in enumerate(reply.calls, earlier + 1)
        ]
    return message


def _deltas(message: Json) -> Iterator[Json]:
    yield {"role": "assistant", "content": "", "refusal": message.get("refusal")}
    for word in re.findall(r"\S+\s*|\s+", message["content"] or ""):
        yield {"content": word}
    for index, call in enumerate(message.get("tool_calls", [])):
        yield {"tool_calls": [{"index": index, **call}]}


def _usage(request: Json, message: Json) -> Json:
    """An estimate at four characters a token: there is no tokenizer here."""
    sent = len(json.dumps([request["messages"], request.get("tools", [])])) // 4
    written = len(json.dumps(message)) // 4
    return {"prompt_tokens": sent, "completion_tokens": written, "total_tokens": sent + written}
