"""One chat turn as server-sent events: status lines while the team works, then the reply."""

import asyncio
import json
from collections.abc import AsyncIterator
from uuid import uuid4

from pydantic import BaseModel, Field
from redis.asyncio import Redis

from company_scout.agents.status import subscribed
from company_scout.replies import in_words, read_reply
from company_scout.store.chats import Chats
from workshop.a2a import Answer, RemoteAgent
from workshop.errors import WorkshopError


class Turn(BaseModel):
    text: str
    task: str | None = Field(default=None, max_length=100)
    """With `conversation`, from a reply that was a question."""
    conversation: str | None = Field(default=None, max_length=100)
    chat: str | None = Field(default=None, max_length=100)
    """The page's conversation, under which the request and its reply are saved."""


_running: set[asyncio.Task[None]] = set()
"""asyncio holds a task only weakly, and the page that waits for one may be closed."""


def reply_of(answer: Answer) -> dict[str, str | None]:
    reply = read_reply(answer.text) if answer.state == "completed" else answer.text
    asking = answer.state == "input_required"
    return {
        "state": answer.state,
        "text": in_words(reply),
        "company": reply.get("company") if isinstance(reply, dict) else None,
        "task": answer.task_id if asking else None,
        "conversation": answer.context_id if asking else None,
    }


def events(
    coordinator: RemoteAgent, redis: Redis | None, turn: Turn, chats: Chats
) -> AsyncIterator[dict[str, str]]:
    """The work starts at once, and goes on whether or not anybody reads its events."""
    saved = chats.add(turn.chat, turn.text) if turn.chat else None
    waiting: asyncio.Queue[tuple[str, object]] = asyncio.Queue()
    conversation = turn.conversation or str(uuid4())

    def heard(line: str, via: str) -> None:
        waiting.put_nowait(("status", {"line": line, "via": via}))

    async def ask() -> None:
        answer = Answer("failed", "The coordinator gave no reply.")
        try:
            async with subscribed(conversation, redis, lambda line: heard(line, "redis")):
                answer = await coordinator.ask(
                    f"request: {turn.text}",  # so that no user's text is read as a call to another skill
                    context_id=conversation,
                    task_id=turn.task,
                    on_status=lambda line: heard(line, "a2a"),
                )
        except WorkshopError as error:
            answer.text = f"{error} Ask again."
        finally:
            waiting.put_nowait(("reply", reply_of(answer)))
            if saved:
                chats.answer(saved, reply_of(answer))

    async def stream() -> AsyncIterator[dict[str, str]]:
        kind = ""
        while kind != "reply":
            kind, data = await waiting.get()
            yield {"event": kind, "data": json.dumps(data)}

    _running.add(asking := asyncio.create_task(ask()))
    asking.add_done_callback(_running.discard)
    return stream()
