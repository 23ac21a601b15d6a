"""One chat turn as server-sent events: status lines while the team works, then the reply."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Any
from uuid import uuid4

from pydantic import BaseModel, Field
from redis.asyncio import Redis

from company_scout.agents.registry import skill_call
from company_scout.agents.status import subscribed
from company_scout.replies import in_words, reply_in
from workshop.a2a import Answer, RemoteAgent
from workshop.app import Job, JobQueue
from workshop.errors import WorkshopError


class Turn(BaseModel):
    text: str
    task: str | None = Field(default=None, max_length=100)
    """With `conversation`, from a reply that was a question."""
    conversation: str | None = Field(default=None, max_length=100)
    chat: str | None = Field(default=None, max_length=100)
    """The page's conversation, under which the request and its reply are saved."""


_open_questions: set[str] = set()
"""Ids of the tasks that wait for an answer. In memory only, as the agents' tasks are."""


def reply_of(answer: Answer) -> dict[str, str | None]:
    reply = reply_in(answer) if answer.state == "completed" else answer.text
    asking = answer.state == "input_required"
    return {
        "state": answer.state,
        "text": in_words(reply),
        "company": reply.get("company") if isinstance(reply, dict) else None,
        "task": answer.task_id if asking else None,
        "conversation": answer.context_id if asking else None,
    }


def saved_turns(jobs: JobQueue, chat: str) -> list[dict[str, Any]]:
    """Each request with its reply, which is None while the team works on it."""
    turns = []
    for job in jobs.history(chat):
        reply = None if job.running else _outcome(job)
        if reply and reply["task"] not in _open_questions:
            reply |= {"task": None, "conversation": None}
        turns.append({"text": job.text, "reply": reply})
    return turns


def events(
    coordinator: RemoteAgent, redis: Redis | None, turn: Turn, jobs: JobQueue
) -> AsyncIterator[dict[str, str]]:
    """With `turn.chat`, the work is saved, and goes on whether or not anybody reads its events."""
    lines: asyncio.Queue[dict[str, str] | None] = asyncio.Queue()
    conversation = turn.conversation or str(uuid4())

    def heard(line: str, via: str) -> None:
        lines.put_nowait({"line": line, "via": via})

    async def ask() -> dict[str, str | None]:
        try:
            async with subscribed(conversation, redis, lambda line: heard(line, "redis")):
                answer = await coordinator.ask(
                    "",
                    data=skill_call("request", turn.text),
                    context_id=conversation,
                    task_id=turn.task,
                    on_status=lambda line: heard(line, "a2a"),
                )
        except WorkshopError as error:
            answer = Answer("failed", f"{error} Ask again.")
        if answer.state == "input_required":
            _open_questions.add(answer.task_id)
        return reply_of(answer)

    job = jobs.submit_async(turn.chat, turn.text, ask) if turn.chat else None

    async def stream() -> AsyncIterator[dict[str, str]]:
        work: asyncio.Task[Any] = asyncio.create_task(job.wait() if job else ask())
        work.add_done_callback(lambda _: lines.put_nowait(None))
        try:
            while status := await lines.get():
                yield {"event": "status", "data": json.dumps(status)}
            yield {"event": "reply", "data": json.dumps(_outcome(job) if job else work.result())}
        finally:
            work.cancel()

    return stream()


def _outcome(job: Job) -> dict[str, str | None]:
    return dict(job.result or reply_of(Answer("failed", job.error)))
