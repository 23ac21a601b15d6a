"""A graph's interrupt as a question in text, and the reply as the value that resumes the graph."""

import json
import re
from contextlib import suppress
from typing import Any

from workshop.models.message_text import signature

_REJECTION = re.compile(r"(?:reject|no)\b\W*(.*)", re.I | re.S)


def question_text(value: Any) -> str:
    if calls := calls_to_approve(value):
        named = " and ".join(signature(call["name"], call["args"]) for call in calls)
        return f'May I run {named}? Reply "approve", or "reject" and a reason.'
    return as_text(value)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def calls_to_approve(value: Any) -> list[dict[str, Any]]:
    """The tool calls that LangChain's HumanInTheLoopMiddleware asks about, if this is its interrupt."""
    is_request = isinstance(value, dict) and "review_configs" in value
    return value.get("action_requests", []) if is_request else []


def decisions(reply: str, calls: int) -> dict[str, Any] | None:
    """What that middleware resumes on. None if the reply is not clearly a decision."""
    if reply.lower().strip(' ."!') in ("approve", "yes"):
        return {"decisions": [{"type": "approve"}] * calls}
    if rejection := _REJECTION.fullmatch(reply):
        reason = {"message": f"The user rejected this call: {rejection[1]}"} if rejection[1] else {}
        return {"decisions": [{"type": "reject", **reason}] * calls}
    with suppress(ValueError, KeyError, TypeError):  # the middleware's own form, as JSON
        given = json.loads(reply)["decisions"]
        if len(given) == calls and all(isinstance(one["type"], str) for one in given):
            return {"decisions": given}
    return None
