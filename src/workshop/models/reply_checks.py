"""Replies that arrive without an error, but would give an agent no answer or a false one."""

import re
from typing import Any

from langchain_core.messages import AIMessage

from workshop.models import failures
from workshop.models.failures import CHOOSE_A_TOOL_MODEL, MalformedToolCall, ModelCallError
from workshop.models.providers import ModelConfig

# Each provider has its own field, and its own values, for why a reply ended.
_REASON_FIELDS = ("finish_reason", "stop_reason", "done_reason", "status")
TOKEN_LIMIT = {"length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"}
_REFUSAL = {
    "refusal", "content_filter", "safety", "recitation", "blocklist", "prohibited_content", "spii",
}  # fmt: skip

_PRINTED_CALL = re.compile(r'(?:<\|?\w+\|?>|```\w*|\s|\[)*\{.{0,30}?"name":\s*"([\w-]+)"', re.S)


def finish_reason(metadata: dict[str, Any]) -> str | None:
    """Why the reply ended, in lower case, or None if the provider did not say."""
    if (metadata.get("prompt_feedback") or {}).get("block_reason"):
        return "refusal"
    reasons = (
        (metadata.get("incomplete_details") or {}).get("reason"),
        "refusal" if metadata.get("normalized_finish_reason") == "refusal" else None,
        *map(metadata.get, _REASON_FIELDS),
    )
    return next((str(reason).lower() for reason in reasons if reason), None)


def reply_error(
    reply: AIMessage, reason: str | None, tools: list[str], model: ModelConfig
) -> ModelCallError | None:
    """What is wrong with a reply that ended for this `reason`, if anything is."""
    who, text = f"The model {model}", str(reply.text).strip()
    if (refusal := _refusal(reply)) or reason in _REFUSAL:
        return failures.refused(model, refusal or text)
    if reason in TOKEN_LIMIT and (reply.tool_calls or reply.invalid_tool_calls or not text):
        return failures.token_limit(model)
    if reason == "error":
        return failures.incomplete_reply(model)
    if reply.invalid_tool_calls:
        name = reply.invalid_tool_calls[0]["name"]
        return MalformedToolCall(f"{who} wrote broken JSON for {name}.", CHOOSE_A_TOOL_MODEL, 2, 0)
    if reply.tool_calls:
        return None
    if not text:
        return ModelCallError(f"{who} sent an empty reply.", "Reword the request; try again.", 2, 0)
    if prints_a_call(reply, tools):
        return MalformedToolCall(f"{who} printed its tool call as text.", CHOOSE_A_TOOL_MODEL, 1, 0)
    return None


def prints_a_call(reply: AIMessage, tools: list[str]) -> bool:
    """Whether a reply that calls no tool has the JSON of a call in its text."""
    printed = None if reply.tool_calls else _PRINTED_CALL.match(reply.text)
    return bool(printed and printed[1] in tools)


def _refusal(reply: AIMessage) -> str:
    blocks = [block for block in reply.content if isinstance(block, dict)]
    in_blocks = "".join(block.get("refusal") or "" for block in blocks)
    return reply.additional_kwargs.get("refusal") or in_blocks
