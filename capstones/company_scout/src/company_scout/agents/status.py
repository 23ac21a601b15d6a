"""Short status lines, from any agent to the page: over A2A streaming, or through Redis.

A line is written by the code, from names and counts. No model's words or reasoning go into one.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar

from redis import RedisError
from redis.asyncio import Redis

from workshop.errors import WorkshopError
from workshop.settings import read_settings

MAX_CHARACTERS = 160
_END = ""

logger = logging.getLogger(__name__)
_lines: ContextVar[asyncio.Queue[str] | None] = ContextVar("status_lines", default=None)


def report(line: str) -> None:
    """Tell whoever waits for the current task how it is going."""
    if (lines := _lines.get()) and line.strip():
        lines.put_nowait(" ".join(line.split())[:MAX_CHARACTERS])


def redis_client() -> Redis | None:
    url = read_settings().get("REDIS_URL")
    try:
        return Redis.from_url(url, decode_responses=True, socket_connect_timeout=2) if url else None
    except ValueError:
        raise WorkshopError("REDIS_URL should look like redis://127.0.0.1:6379.") from None


def channel(conversation: str) -> str:
    return f"scout:status:{conversation}"


@asynccontextmanager
async def publishing(
    conversation: str, redis: Redis | None, over_a2a: Callable[[str], Awaitable[None]]
) -> AsyncIterator[None]:
    """Deliver what the block reports, in order, and all of it before the block ends."""
    lines: asyncio.Queue[str] = asyncio.Queue()

    async def deliver(redis: Redis | None) -> None:
        while (line := await lines.get()) != _END:
            try:
                async with asyncio.timeout(5):
                    listeners = await redis.publish(channel(conversation), line) if redis else 0
                if listeners:
                    continue
            except (RedisError, TimeoutError) as error:
                logger.warning("Redis failed, so status lines go over A2A: %s", error)
                redis = None
            await over_a2a(line)  # no Redis, or a client that does not listen there

    delivering, before = asyncio.create_task(deliver(redis)), _lines.set(lines)
    try:
        yield
    finally:
        _lines.reset(before)
        lines.put_nowait(_END)
        await delivering


@asynccontextmanager
async def subscribed(
    conversation: str, redis: Redis | None, heard: Callable[[str], None]
) -> AsyncIterator[None]:
    """Pass on a conversation's lines from Redis, up to the last one sent during the block."""
    if redis is None:
        yield
        return
    ready = asyncio.Event()

    async def listen() -> None:
        try:
            async with redis.pubsub() as subscription:
                await subscription.subscribe(channel(conversation))
                async for message in subscription.listen():
                    ready.set()
                    if message["type"] == "message":
                        if message["data"] == _END:
                            return
                        heard(message["data"])
        except RedisError as error:
            logger.warning("Redis failed, so status lines come over A2A: %s", error)
        finally:
            ready.set()

    listening = asyncio.create_task(listen())
    try:
        await _at_most_five_seconds(ready.wait())
        yield
        if not listening.done():
            await _at_most_five_seconds(redis.publish(channel(conversation), _END))
            await _at_most_five_seconds(listening)
    finally:
        listening.cancel()


async def _at_most_five_seconds(waiting: Awaitable[object]) -> None:
    try:
        await asyncio.wait_for(waiting, 5)
    except (RedisError, TimeoutError) as error:
        logger.warning("Redis did not answer: %r", error)
