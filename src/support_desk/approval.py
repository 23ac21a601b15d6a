"""Pausing a graph until staff have decided.

A request is {"id", "tool", "args", "summary"}. Its decision is {"id", "approved", "args"}, and if
approved, a "token" signed over that tool and those arguments, which the MCP server checks.
"""

from collections.abc import Awaitable, Callable

from langgraph.types import Command, Interrupt, interrupt

from support_desk.tokens import sign_token

AUDIENCE = "approval"
VALID_SECONDS = 30 * 24 * 3600
DECLINED = "Staff declined this request, so nothing was changed."


def ask_staff(request: dict) -> dict:
    """Pause until this very request is decided. A retry may deliver an earlier decision again."""
    while (decision := interrupt(request))["id"] != request["id"]:
        pass
    return decision


def resume_with(interrupts: tuple[Interrupt, ...], decisions: list[dict]) -> Command | None:
    """Each decision, addressed to the interrupt that asked for it. None if there is no such."""
    by_id = {decision["id"]: decision for decision in decisions}
    answers = {i.id: by_id[i.value["id"]] for i in interrupts if i.value["id"] in by_id}
    return Command(resume=answers) if answers else None


def signed(secret: str, customer: str, request: dict, decision: dict) -> dict:
    """The decision as it travels to the specialist."""
    if not decision["approved"]:
        return {"id": request["id"], "approved": False}
    call = {
        "id": request["id"],
        "tool": request["tool"],
        "args": decision["args"] or request["args"],
    }
    token = sign_token(secret, AUDIENCE, customer, VALID_SECONDS, **call)
    return {**call, "approved": True, "token": token}


async def call_with_approval(call: Callable[[dict, str], Awaitable[dict]], args: dict) -> str:
    """Call a tool. If its server wants approval, ask staff, and call it again as they decided."""
    result = await call(args, "")
    request = result["request"]
    while request:
        decision = ask_staff(request)
        if not decision["approved"]:
            return DECLINED
        result = await call(decision["args"], decision["token"])
        if decision["args"] == request["args"]:
            request = result["request"]
        elif result["text"].startswith("Error"):  # staff get their edit back, to correct it
            refused = {"problem": result["text"], "edited": decision["args"]}
            request = {**request, **refused, "id": request["id"] + "r"}
        else:
            request = result["request"]
            result["text"] = f"Staff changed the request. {result['text']}"
    return str(result["text"])
