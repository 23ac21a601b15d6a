"""Imitations of each provider's API, written from its reference and using none of our own code.

Each plays the same model: it calls its first tool with 6 and 7, then repeats the tool's result.
Each streams when asked to, and refuses what the real one is known to refuse. `ending` makes the
reply stop at the token limit ("limit") or decline ("refusal").

- https://developers.openai.com/api/docs/guides/reasoning
- https://api-docs.deepseek.com/guides/thinking_mode
- https://openrouter.ai/docs/api/reference/errors-and-debugging
- https://ai.google.dev/gemini-api/docs/thought-signatures
- For event and field names, the types in each provider's own SDK.
"""

import json

import httpx2

ARGS = {"a": 6, "b": 7}
ARGUMENTS = json.dumps(ARGS)
THOUGHT = "Let me think."
SIGNATURE = "c2lnbmVk"
DECLINED = "I will not help with that."


def halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def event_stream(events, named=False, before="", after=""):
    lines = [
        (f"event: {e['type']}\n" if named else "") + f"data: {json.dumps(e)}\n\n" for e in events
    ]
    text = before + "".join(lines) + after
    return httpx2.Response(200, text=text, headers={"content-type": "text/event-stream"})


def bad_request(message):
    error = {"message": message, "type": "invalid_request_error", "code": None}
    return httpx2.Response(400, json={"error": error})


def chat_completion(body, message, finish, comment=""):
    """One assistant message, whole or as deltas."""
    head = {"id": "chatcmpl-1", "created": 1, "model": body.get("model", "m")}
    head["system_fingerprint"] = None
    usage = {"prompt_tokens": 5, "completion_tokens": 3, "total_tokens": 8}
    if not body.get("stream"):
        message = {"role": "assistant", "content": None, **message}
        choices = [{"index": 0, "message": message, "finish_reason": finish}]
        whole = {**head, "object": "chat.completion", "choices": choices, "usage": usage}
        return httpx2.Response(200, json=whole)
    deltas = [{"role": "assistant", "content": ""}]
    for field in ("reasoning_content", "content", "refusal"):
        deltas += [{field: piece} for piece in halves(message.get(field) or "") if piece]
    for call in message.get("tool_calls", []):
        start, rest = halves(call["function"]["arguments"])
        function = {"name": call["function"]["name"], "arguments": start}
        deltas.append({"tool_calls": [{**call, "index": 0, "function": function}]})
        deltas.append({"tool_calls": [{"index": 0, "function": {"arguments": rest}}]})
    choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": finish})
    chunks = [{**head, "object": "chat.completion.chunk", "choices": [c]} for c in choices]
    return event_stream(chunks, before=comment, after="data: [DONE]\n\n")


def chat_completions(body, ending=None, extra=(), comment=""):
    last = body["messages"][-1]
    if body.get("tools") and body.get("model", "").startswith("gpt-5.6"):
        return bad_request(
            f"Function tools with reasoning_effort are not supported for {body['model']} in "
            "/v1/chat/completions. To use function tools, use /v1/responses."
        )
    if ending == "limit":
        message, finish = {"content": "The answer is"}, "length"
    elif ending == "refusal":
        message, finish = {"refusal": DECLINED}, "stop"
    elif ending == "filtered":
        message, finish = {"content": ""}, "content_filter"
    elif last["role"] == "tool":
        if last["tool_call_id"] != body["messages"][-2]["tool_calls"][0]["id"]:
            return bad_request("A 'tool' message must answer a preceding message's 'tool_calls'.")
        message, finish = {"content": last["content"]}, "stop"
    else:
        function = {"name": body["tools"][0]["function"]["name"], "arguments": ARGUMENTS}
        call = {"id": "call_a", "type": "function", "function": function}
        message, finish = {"tool_calls": [call]}, "tool_calls"
    return chat_completion(body, message | dict(extra), finish, comment)


def responses(body, ending=None, encrypts_unasked=True):
    last = body["input"][-1]
    thought = {"type": "reasoning", "id": "rs_1", "summary": []}
    reasons = not body["model"].startswith("gpt-4")
    asked_for_it = "reasoning.encrypted_content" in body.get("include", [])
    if asked_for_it and not reasons:
        return bad_request("Encrypted content is not supported with this model.")
    if asked_for_it or encrypts_unasked:
        thought["encrypted_content"] = SIGNATURE
    sent_back = [item for item in body["input"] if item.get("type") == "reasoning"]
    if body.get("store") is False and any(not item.get("encrypted_content") for item in sent_back):
        return bad_request(
            "Item with id 'rs_1' not found. Items are not persisted when `store` is set to false."
        )
    if any(item.get("encrypted_content", SIGNATURE) != SIGNATURE for item in sent_back):
        return bad_request("The encrypted content for item rs_1 could not be verified.")
    if reasons and not sent_back and any(item.get("id") == "fc_1" for item in body["input"]):
        return bad_request("Item 'fc_1' was provided without its required 'reasoning' item.")
    if ending or last.get("type") == "function_call_output":
        text = "The answer is" if ending else last["output"]
        part = {"type": "output_text", "text": text, "annotations": []}
        part = {"type": "refusal", "refusal": DECLINED} if ending == "refusal" else part
        item = {"type": "message", "id": "msg_1", "role": "assistant", "content": [part]}
        at = {"item_id": "msg_1", "output_index": 1, "content_index": 0}
        name = f"response.{part['type']}"
        words = part.get("text") or DECLINED
        deltas = [{"type": f"{name}.delta", **at, "delta": piece} for piece in halves(words)]
        deltas.append({**part, "type": f"{name}.done", **at})
        begun = {**item, "content": []}
    else:
        item = {"type": "function_call", "id": "fc_1", "call_id": "call_a"}
        item |= {"name": body["tools"][0]["name"], "arguments": ARGUMENTS}
        at = {"type": "response.function_call_arguments.delta", "item_id": "fc_1"}
        deltas = [{**at, "output_index": 1, "delta": piece} for piece in halves(ARGUMENTS)]
        begun = {**item, "arguments": ""}
    status = "incomplete" if ending == "limit" else "completed"
    whole = {"id": "resp_1", "object": "response", "created_at": 1, "model": body["model"]}
    whole |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    started = {**whole, "status": "in_progress", "output": []}
    whole |= {"status": status, "output": [thought] * reasons + [{**item, "status": status}]}
    if ending == "limit":
        whole["incomplete_details"] = {"reason": "max_output_tokens"}
    if not body.get("stream"):
        return httpx2.Response(200, json=whole)
    events = [
        {"type": "response.created", "response": started},
        *(
            {"type": f"response.output_item.{stage}", "output_index": 0, "item": thought}
            for stage in ("added", "done") * reasons
        ),
        {"type": "response.output_item.added", "output_index": 1, "item": begun},
        *deltas,
        {"type": "response.output_item.done", "output_index": 1, "item": whole["output"][-1]},
        {"type": f"response.{status}", "response": whole},
    ]
    return event_stream([{**e, "sequence_number": n} for n, e in enumerate(events)], named=True)


def openai(body, ending=None):
    return (responses if "input" in body else chat_completions)(body, ending)


def azure_openai(body, ending=None):
    if "input" in body:
        return responses(body, ending, encrypts_unasked=False)
    if "store" in body and "api-version=2024" in body.path:
        return bad_request("Unknown parameter: 'store'.")
    return chat_completions(body, ending)


def deepseek(body, ending=None):
    ending = "filtered" if ending == "refusal" else ending
    if body.get("thinking") == {"type": "disabled"}:
        return chat_completions(body, ending)
    if body.get("tool_choice") not in (None, "auto", "none"):
        return bad_request("Thinking mode does not support this tool_choice")
    if any(m.get("tool_calls") and "reasoning_content" not in m for m in body["messages"]):
        return bad_request("The `reasoning_content` in the thinking mode must be passed back.")
    return chat_completions(body, ending, {"reasoning_content": THOUGHT})


def openrouter(body, ending=None):
    ending = "filtered" if ending == "refusal" else ending
    return chat_completions(body, ending, comment=": OPENROUTER PROCESSING\n\n")


def anthropic(body, ending=None):
    last = body["messages"][-1]["content"][-1]
    if ending:
        blocks = [{"type": "text", "text": "The answer is"}] if ending == "limit" else []
        reason = "max_tokens" if ending == "limit" else "refusal"
    elif isinstance(last, dict) and last["type"] == "tool_result":
        blocks, reason = [{"type": "text", "text": last["content"]}], "end_turn"
    else:
        call = {"type": "tool_use", "id": "toolu_1", "name": body["tools"][0]["name"]}
        thinking = {"type": "thinking", "thinking": THOUGHT, "signature": SIGNATURE}
        blocks, reason = [thinking, {**call, "input": ARGS}], "tool_use"
    usage = {"input_tokens": 5, "output_tokens": 3}
    head = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    if not body.get("stream"):
        return httpx2.Response(200, json={**head, "content": blocks, "stop_reason": reason})
    events = [{"type": "message_start", "message": {**head, "content": []}}, {"type": "ping"}]
    for index, block in enumerate(blocks):
        empty, kind, field, text = {
            "text": ({"text": ""}, "text_delta", "text", block.get("text")),
            "thinking": ({"thinking": "", "signature": ""}, "thinking_delta", "thinking", THOUGHT),
            "tool_use": ({"input": {}}, "input_json_delta", "partial_json", ARGUMENTS),
        }[block["type"]]
        deltas = [{"type": kind, field: piece} for piece in halves(text)]
        deltas += [{"type": "signature_delta", "signature": SIGNATURE}] * ("signature" in block)
        events += [
            {"type": "content_block_start", "index": index, "content_block": block | empty},
            *({"type": "content_block_delta", "index": index, "delta": d} for d in deltas),
            {"type": "content_block_stop", "index": index},
        ]
    events.append({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage})
    return event_stream([*events, {"type": "message_stop"}], named=True)


def google_genai(body, ending=None):
    """Whether to stream is in the path, which `provider` puts on the body."""
    for content in body["contents"]:
        call = next((part for part in content["parts"] if "functionCall" in part), None)
        accepted = (SIGNATURE, "skip_thought_signature_validator")
        if call and call.get("thoughtSignature") not in accepted:
            error = {"code": 400, "status": "INVALID_ARGUMENT"}
            error["message"] = "Function call is missing a thought_signature in functionCall parts."
            return httpx2.Response(400, json={"error": error})
    result, reason = body["contents"][-1]["parts"][-1].get("functionResponse"), "STOP"
    if ending:
        parts, reason = [{"text": "The answer is"}], "MAX_TOKENS"
    elif result:
        [value] = result["response"].values()
        parts = [{"text": piece} for piece in halves(str(value))]
    else:
        name = body["tools"][0]["functionDeclarations"][0]["name"]
        parts = [{"functionCall": {"name": name, "args": ARGS}, "thoughtSignature": SIGNATURE}]
    streaming = ":streamGenerateContent" in body.path
    groups = [[part] for part in parts] if streaming else [parts]
    replies = [{"candidates": [{"content": {"role": "model", "parts": g}}]} for g in groups]
    replies[-1]["candidates"][0]["finishReason"] = reason
    if ending == "refusal":
        replies = [{"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}]
    return event_stream(replies) if streaming else httpx2.Response(200, json=replies[0])


def google_rate_limit(seconds):
    retry = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": f"{seconds}s"}
    error = {"code": 429, "message": "You exceeded your current quota.", "details": [retry]}
    return lambda _: httpx2.Response(429, json={"error": {**error, "status": "RESOURCE_EXHAUSTED"}})


def ollama(body, ending=None):
    """It streams JSON lines, and has no signal for a refusal."""
    last = body["messages"][-1]
    if ending or last["role"] == "tool":
        pieces = halves("The answer is" if ending else last["content"])
        messages = [{"content": piece} for piece in pieces]
    else:
        function = {"name": body["tools"][0]["function"]["name"], "arguments": ARGS}
        messages = [{"content": "", "tool_calls": [{"function": function}]}]
    lines = [{"message": {"role": "assistant", **m}, "done": False} for m in messages]
    end = {"done": True, "done_reason": "length" if ending else "stop"}
    lines.append({"message": {"role": "assistant", "content": ""}, **end})
    text = "".join(json.dumps({"model": "m", **line}) + "\n" for line in lines)
    return httpx2.Response(200, text=text, headers={"content-type": "application/x-ndjson"})


DIALECTS = {
    "openai": openai,
    "azure_openai": azure_openai,
    "anthropic": anthropic,
    "google_genai": google_genai,
    "deepseek": deepseek,
    "openrouter": openrouter,
    "ollama": ollama,
}
