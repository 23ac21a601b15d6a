"""A specialist that keeps nothing in memory: python replica.py [--database postgresql://...]"""

import argparse
import asyncio
import sys
from contextlib import AsyncExitStack

from a2a.server.cluster import DatabaseTaskEventStream, VersionedDatabaseTaskStore
from a2a.types import AgentSkill
from langchain.agents import create_agent
from langchain_core.runnables import Runnable
from langchain_core.tools import tool
from langgraph.types import interrupt
from sqlalchemy.ext.asyncio import create_async_engine

from workshop import RepeatedCallGuard, agent_card, chat_model, home, serve_agent

parser = argparse.ArgumentParser()
parser.add_argument("--database", default="", help="a PostgreSQL URL; default: SQLite")
database = parser.parse_known_args()[0].database

if database:
    from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver

    if sys.platform == "win32":  # the driver cannot use Windows' default event loop
        asyncio.set_event_loop_policy(asyncio.WindowsSelectorEventLoopPolicy())
    checkpoints = AsyncPostgresSaver.from_conn_string(database)
    engine = create_async_engine("postgresql+psycopg://" + database.partition("://")[2])
else:
    from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

    checkpoints = AsyncSqliteSaver.from_conn_string(str(home() / "replica_threads.db"))
    engine = create_async_engine(f"sqlite+aiosqlite:///{home() / 'replica_tasks.db'}")

tasks, events = VersionedDatabaseTaskStore(engine), DatabaseTaskEventStream(engine)
open_connections = AsyncExitStack()


@tool
def multiply(a: int, b: int) -> int:
    """Multiply two numbers."""
    return a * b


@tool
def order_crates(count: int) -> str:
    """Order a number of crates. (It only pretends to.)"""
    colour = interrupt(f"What colour should the {count} crates be?")
    return f"Ordered {count} {colour} crates."


async def build_agent() -> Runnable:
    saver = await open_connections.enter_async_context(checkpoints)
    await saver.setup()
    await tasks.initialize()
    await events.initialize()
    tools, guards = [multiply, order_crates], [RepeatedCallGuard()]
    agent = create_agent(chat_model(), tools, middleware=guards, checkpointer=saver)
    return agent.with_config(recursion_limit=20)


if __name__ == "__main__":
    skill = AgentSkill(id="order", name="Order", description="Order crates.", tags=["orders"])
    card = agent_card("orders", "Multiplies numbers, and orders crates.", [skill])
    serve_agent(card, build_agent, task_store=tasks, event_stream=events)
