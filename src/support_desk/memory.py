"""Long-term memory: facts about a customer that outlast a conversation."""

import hashlib

from langgraph.store.base import BaseStore

MAX_FACTS = 10
MAX_FACT_LENGTH = 200


def namespace(customer: str) -> tuple[str, str]:
    """A hash, because stores match namespaces by prefix and refuse the dots of an email address."""
    return ("facts", hashlib.sha256(customer.encode()).hexdigest())


async def save_fact(store: BaseStore, customer: str, fact: str) -> None:
    # The fact is its own key, so saving it again, as after a crash, adds nothing.
    await store.aput(namespace(customer), fact, {"text": fact})


async def recall_facts(store: BaseStore, customer: str) -> list[str]:
    items = await store.asearch(namespace(customer), limit=MAX_FACTS)
    return sorted(item.value["text"] for item in items)


async def forget_facts(store: BaseStore, customer: str) -> None:
    while items := await store.asearch(namespace(customer)):
        for item in items:
            await store.adelete(item.namespace, item.key)
