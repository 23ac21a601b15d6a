"""What every service is given: the model, the stores, the signing secret and the tracer."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

import httpx
from a2a.server.tasks import DatabaseTaskStore
from langchain_core.language_models import BaseChatModel
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore
from opentelemetry.trace import Tracer
from sqlalchemy import URL
from sqlalchemy.ext.asyncio import create_async_engine

from support_desk import schema, tracing
from support_desk.database import Database
from support_desk.settings import Settings

_TLS = httpx.create_ssl_context()  # made once, because it is slow to make


@dataclass
class Resources:
    settings: Settings
    url: str
    model: BaseChatModel
    db: Database
    secret: str
    checkpointer: BaseCheckpointSaver
    store: BaseStore
    tasks: DatabaseTaskStore
    tracer: Tracer

    @property
    def public_url(self) -> str:
        return (self.settings.public_url or self.url).rstrip("/")

    def url_of(self, service: str) -> str:
        return f"{self.settings.urls.get(service, self.url).rstrip('/')}/{service}/"

    def http(self, token: str) -> httpx.AsyncClient:
        """A client for our own services. It carries the token and the current trace."""
        headers = tracing.with_trace({"Authorization": f"Bearer {token}"})
        # A local model can take minutes, and a busy laptop many seconds just to connect to itself.
        timeout = httpx.Timeout(900, connect=30)
        options: Any = {"verify": _TLS, "trust_env": False, "event_hooks": tracing.event_hooks()}
        return httpx.AsyncClient(headers=headers, timeout=timeout, **options)


@asynccontextmanager
async def open_resources(
    model: BaseChatModel, settings: Settings, url: str
) -> AsyncIterator[Resources]:
    async with AsyncExitStack() as stack:
        opener = _postgres if settings.database else _sqlite
        db, checkpointer, store, tasks_url = await opener(settings, stack)
        stack.callback(db.engine.dispose)
        # Closing a store leaves its background task running, and it has no public way to end it.
        stack.callback(store._task.cancel)
        tasks = DatabaseTaskStore(engine := create_async_engine(tasks_url, pool_pre_ping=True))
        stack.push_async_callback(engine.dispose)
        async with _one_replica_at_a_time(db):
            await checkpointer.setup()
            await store.setup()
            await tasks.initialize()
            secret = await schema.prepare(db, engine)
        provider = tracing.new_provider(db)
        stack.callback(provider.shutdown)
        tracer = provider.get_tracer("support_desk")
        yield Resources(settings, url, model, db, secret, checkpointer, store, tasks, tracer)


async def _sqlite(settings: Settings, stack: AsyncExitStack) -> tuple[Database, Any, Any, URL]:
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
    from langgraph.store.sqlite.aio import AsyncSqliteStore

    # A file for each, because SQLite lets only one connection write to a file at a time.
    (folder := settings.data).mkdir(parents=True, exist_ok=True)
    enter = stack.enter_async_context
    return (
        Database(folder / "desk.db"),
        await enter(AsyncSqliteSaver.from_conn_string(str(folder / "checkpoints.db"))),
        await enter(AsyncSqliteStore.from_conn_string(str(folder / "memory.db"))),
        URL.create("sqlite+aiosqlite", database=str(folder / "tasks.db")),
    )


async def _postgres(settings: Settings, stack: AsyncExitStack) -> tuple[Database, Any, Any, URL]:
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
    from langgraph.store.postgres.aio import AsyncPostgresStore
    from psycopg.rows import dict_row
    from psycopg_pool import AsyncConnectionPool as Pool

    db = Database(settings.database)
    options = {"autocommit": True, "row_factory": dict_row}
    pool: Any = Pool(settings.database, kwargs=options, check=Pool.check_connection, open=False)
    await stack.enter_async_context(pool)
    return db, AsyncPostgresSaver(pool), AsyncPostgresStore(pool), db.engine.url


@asynccontextmanager
async def _one_replica_at_a_time(db: Database) -> AsyncIterator[None]:
    """Replicas that start together would otherwise race to create the same tables."""
    if db.engine.name == "sqlite":
        yield
        return
    with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        # Polled: LangGraph builds its indexes concurrently, which waits for any blocked query.
        while not connection.exec_driver_sql("SELECT pg_try_advisory_lock(1)").scalar():
            await asyncio.sleep(0.2)
        try:
            yield
        finally:
            connection.exec_driver_sql("SELECT pg_advisory_unlock(1)")
