"""Calling somebody else's agent or server: after approval, at most once, and on the receipt."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any
from uuid import uuid4

from langgraph.func import task
from langgraph.runtime import get_runtime

from support_desk import receipts, tracing
from support_desk.approval import AUDIENCE, call_with_approval
from support_desk.middleware import Customer, reason
from support_desk.repeated_calls import signature
from support_desk.resources import Resources
from support_desk.tokens import verify_token

TIMEOUT_SECONDS = 300
MAX_RESULT_LENGTH = 8000
logger = logging.getLogger(__name__)


async def call_outside(
    desk: Resources,
    service: str,
    tool: str,
    given: dict,
    send: Callable[[dict], Awaitable[str]],
    needs_approval: bool,
) -> str:
    """`send` makes the call itself. Our own servers check the approval; here the caller has to."""

    async def call(args: dict, token: str) -> dict:
        summary = f"Send {signature(tool, args)} to {service}, an outside service"
        claims = verify_token(desk.secret, AUDIENCE, token)
        if needs_approval and not claims:
            request = {"id": uuid4().hex, "tool": tool, "args": args, "summary": summary}
            return {"text": "", "request": request}
        change = claims["id"] if claims else uuid4().hex
        # Noted before it is sent: after a crash we cannot ask a stranger whether it arrived.
        if receipts.is_recorded(desk.db.run, change):
            return {
                "text": f"The call to {service} was cut off, and may have run.",
                "request": None,
            }
        note = f"Sent {signature(tool, args)} to {service}, an outside service."
        receipts.record(desk.db.run, change, get_runtime(Customer).context.id, note)
        return {"text": await _traced(desk, service, tool, args, send), "request": None}

    # A task's result is saved, so a graph that resumes does not make the call again.
    as_task: Any = task(call)
    return await call_with_approval(as_task, given)


async def _traced(
    desk: Resources, service: str, tool: str, args: dict, send: Callable[[dict], Awaitable[str]]
) -> str:
    with tracing.span(desk.tracer, service, f"execute_tool {tool}", args):
        try:
            text = await send(args)
        except Exception as error:  # the cause is for staff: it may name hosts and keys
            logger.warning("%s failed: %s", service, reason(error))
            tracing.set_output(f"Error: {reason(error)}")
            return f"{service} did not answer, so the call may not have run."
        tracing.set_output(text)
    return text if len(text) <= MAX_RESULT_LENGTH else f"{text[:MAX_RESULT_LENGTH]} [cut here]"
