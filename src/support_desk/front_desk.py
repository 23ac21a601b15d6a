"""The orchestrator: it talks to the customer, remembers them, and delegates."""

from collections.abc import Sequence
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import dynamic_prompt
from langchain_core.tools import tool
from langgraph.config import get_store
from langgraph.runtime import get_runtime

from support_desk.delegation import as_tool
from support_desk.memory import MAX_FACT_LENGTH, recall_facts, save_fact
from support_desk.middleware import Customer, standard_middleware
from support_desk.resources import Resources
from support_desk.shop.team import FRONT_DESK_PROMPT, Specialist

SERVICE = "front-desk"

HOW_TO_END = 'When no call is left, write "The result is" and give every value.'
"""Without this, a small model ends with "Done". Told it before any call, it skips the call."""


@tool
async def remember(fact: str) -> str:
    """Remember a fact, if the customer asks you to."""
    if not 0 < len(fact) <= MAX_FACT_LENGTH:
        return f"Error: a fact has 1 to {MAX_FACT_LENGTH} characters."
    await save_fact(get_store(), get_runtime(Customer).context.id, fact)
    return "Remembered."


@dynamic_prompt
async def prompt_with_memory(request: Any) -> str:
    facts = await recall_facts(request.runtime.store, request.runtime.context.id)
    lines = [FRONT_DESK_PROMPT]
    if facts:
        lines.append(f"You remember of this customer: {facts}")
    if request.messages[-1].type == "tool":
        lines.append(HOW_TO_END)
    return "\n".join(lines)


def build_front_desk(desk: Resources, specialists: Sequence[Specialist]) -> Any:
    return create_agent(
        desk.model,
        [*(as_tool(desk, specialist) for specialist in specialists), remember],
        middleware=[prompt_with_memory, *standard_middleware(desk.tracer, SERVICE)],
        context_schema=Customer,
        checkpointer=desk.checkpointer,
        store=desk.store,
    ).with_config(recursion_limit=40)
