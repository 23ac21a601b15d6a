"""Long-term memory: facts about a customer that outlast a conversation."""

import hashlib

from langchain_core.tools import BaseTool, tool
from langgraph.config import get_store
from langgraph.runtime import get_runtime
from langgraph.store.base import BaseStore

from support_desk import receipts
from support_desk.database import Database
from support_desk.middleware import Customer

MAX_FACTS = 50
"""All of them go into a prompt, so one more is refused."""
MAX_FACT_LENGTH = 200
_NO_LIMIT = 2**31 - 1


def namespace(customer: str) -> tuple[str, str]:
    """A hash, because stores match namespaces by prefix and refuse the dots of an email address."""
    return ("facts", hashlib.sha256(customer.encode()).hexdigest())


async def recall_facts(store: BaseStore, customer: str) -> list[str]:
    items = await store.asearch(namespace(customer), limit=_NO_LIMIT)
    return sorted(item.value["text"] for item in items)


async def forget_facts(store: BaseStore, customer: str) -> None:
    for item in await store.asearch(namespace(customer), limit=_NO_LIMIT):
        await store.adelete(item.namespace, item.key)


def remember_tool(db: Database) -> BaseTool:
    @tool
    async def remember(fact: str) -> str:
        """Remember a fact, if the customer asks you to."""
        store, customer = get_store(), get_runtime(Customer).context
        if not 0 < len(fact) <= MAX_FACT_LENGTH:
            return f"Error: A fact can have 1 to {MAX_FACT_LENGTH} characters."
        known = await recall_facts(store, customer.id)
        if fact not in known and len(known) >= MAX_FACTS:
            return f"Error: I cannot remember more than {MAX_FACTS} facts, so that was not saved."
        # The fact is its own key, so saving it again, as after a crash, adds nothing.
        await store.aput(namespace(customer.id), fact, {"text": fact})
        receipts.record(db.run, f"{customer.turn} {fact}", customer.id, f"Remembered: {fact}")
        return "Remembered."

    return remember
