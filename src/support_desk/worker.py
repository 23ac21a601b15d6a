"""Takes turns from the inbox and runs the front desk on them. Every replica has one worker."""

import asyncio
import json
import logging
import time
from typing import Any
from uuid import uuid4

from langchain_core.messages.utils import count_tokens_approximately
from sqlalchemy.exc import OperationalError

from support_desk import approval, inbox, pruning, receipts, tracing
from support_desk.database import Database, Row
from support_desk.delegation import Undelivered
from support_desk.front_desk import SERVICE
from support_desk.middleware import Customer, reason
from support_desk.resources import Resources
from support_desk.shop import team

MAX_TURNS_AT_ONCE = 8
PRUNE_EVERY_SECONDS = 600
FAILED = "Sorry, I could not finish that."
FAILED_AFTER_A_CHANGE = "What the receipt shows has been done. After that, something went wrong."
logger = logging.getLogger(__name__)


async def work(desk: Resources, agent: Any) -> None:
    """Runs until it is cancelled."""
    running: dict[asyncio.Task, Row] = {}
    seconds, renewed = desk.settings.lease_seconds, 0.0
    try:
        while True:
            running = {job: turn for job, turn in running.items() if not job.done()}
            try:
                if time.time() > renewed + seconds / 4:
                    renewed = time.time()
                    for job, turn in running.items():
                        if not inbox.update(desk.db, turn, lease_until=renewed + seconds):
                            job.cancel()
                has_room = len(running) < MAX_TURNS_AT_ONCE
                if has_room and (claimed := inbox.claim(desk.db, uuid4().hex, seconds)):
                    running[asyncio.create_task(take_turn(desk, agent, claimed))] = claimed
            except OperationalError as error:
                logger.warning("The database did not answer: %s", reason(error))
                await asyncio.sleep(1)
            await asyncio.sleep(0.05)
    finally:
        for job in running:
            job.cancel()
        await asyncio.gather(*running, return_exceptions=True)


async def prune_regularly(desk: Resources) -> None:
    """Runs until it is cancelled."""
    while True:
        try:
            await pruning.prune(desk.db, desk.checkpointer)
        except Exception as error:
            logger.warning("Old checkpoints were not deleted: %s", reason(error))
        await asyncio.sleep(PRUNE_EVERY_SECONDS)


async def take_turn(desk: Resources, agent: Any, turn: Row) -> None:
    """Run the turn as far as it can go: to its answer, or to a request for approval."""
    config = {"configurable": {"thread_id": turn["id"]}}
    # A turn is one trace, however often it pauses and whichever replica resumes it.
    headers = {"traceparent": f"00-{turn['id']}-{turn['id'][:16]}-01"}
    with tracing.span(desk.tracer, SERVICE, f"invoke_agent {SERVICE}", turn["text"], headers):
        try:
            pruning.note_thread(desk.db, turn["id"], turn["customer"])
            given = _next_input(desk, turn, await agent.aget_state(config))
            await _stream(desk.db, agent, turn, given, config)
            state = await agent.aget_state(config)
        except Undelivered as error:  # the lease runs out, and the turn is taken again
            inbox.update(desk.db, turn, answer=str(error))
            return tracing.set_output(f"Error: {error}")
        except Exception as error:
            # The reason is for staff, in the trace. It may say more than a customer should see.
            logger.warning("A turn failed: %s", reason(error))
            changed = receipts.has_unreported(desk.db.run, turn["customer"])
            inbox.finish(desk.db, turn, FAILED_AFTER_A_CHANGE if changed else FAILED)
            return tracing.set_output(f"Error: {reason(error)}")
        for interrupt in state.interrupts:
            inbox.add_approval(desk.db, turn, interrupt.value)
        if state.interrupts:
            inbox.update(desk.db, turn, answer="", lease_until=0)
            return tracing.set_output("Paused for staff.")
        answer = state.values["messages"][-1].text.strip() or "Sorry, I have no answer to that."
        inbox.finish(desk.db, turn, answer)
        tracing.set_output(answer)


def _next_input(desk: Resources, turn: Row, state: Any) -> Any:
    """The message for a new turn, the decisions for a paused one, and None after a crash."""
    if not state.values:
        return {"messages": [*_history(desk, turn), ("user", turn["text"])]}
    decisions = [
        approval.signed(desk.secret, turn["customer"], interrupt.value, decision)
        for interrupt in state.interrupts
        if (decision := inbox.decision_on(desk.db, interrupt.value["id"]))
    ]
    return approval.resume_with(state.interrupts, decisions)


def _history(desk: Resources, turn: Row) -> list[tuple[str, str]]:
    """The chat's latest messages and answers that fit the token budget, quoted in one message."""
    kept: list[tuple[str, str]] = []
    left = desk.settings.history_tokens
    for earlier in inbox.earlier_in_chat(desk.db, turn, limit=left):
        exchange = (earlier["text"], earlier["answer"])
        left -= count_tokens_approximately(list(exchange))
        if left < 0 and kept:  # the last exchange is always kept, as a follow-up needs it
            break
        kept.insert(0, exchange)
    return [("user", team.quote_history(kept))] if kept else []


def _context(db: Database, turn: Row) -> Customer:
    asked = [last["question"] for last in inbox.earlier_in_chat(db, turn, 1) if last["question"]]
    return Customer(turn["customer"], turn["id"], json.loads(asked[0]) if asked else None)


async def _stream(db: Database, agent: Any, turn: Row, given: Any, config: dict) -> None:
    """Run the graph, and keep the answer so far in the turn's row, where any replica can read it."""
    drafts: dict[str, str] = {}
    saved, customer = 0.0, _context(db, turn)
    async for chunk, source in agent.astream(
        given, config, context=customer, stream_mode="messages", durability="sync"
    ):
        if source["langgraph_node"] == "model" and chunk.text:
            drafts[chunk.id] = drafts.get(chunk.id, "") + chunk.text
            if time.monotonic() > saved + 0.1:
                saved = time.monotonic()
                inbox.update(db, turn, answer=drafts[chunk.id])
