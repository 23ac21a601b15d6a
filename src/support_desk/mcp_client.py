"""An MCP server's tools as LangChain tools, called on behalf of the run's customer."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool
from langgraph.func import task
from langgraph.runtime import get_runtime
from langgraph.types import RetryPolicy
from mcp import ClientSession, Tool
from mcp.client.streamable_http import streamable_http_client

from support_desk.approval import call_with_approval
from support_desk.members import Specialist
from support_desk.middleware import Customer
from support_desk.resources import Resources
from support_desk.tokens import sign_token


@asynccontextmanager
async def session_for(
    desk: Resources, server: str, customer: str, approval: str = ""
) -> AsyncIterator[ClientSession]:
    """A connection of its own for each call, so that two customers never share one."""
    async with desk.http(sign_token(desk.secret, server, customer)) as http:
        http.headers["X-Approval"] = approval
        async with (
            streamable_http_client(desk.url_of(server), http_client=http) as (read, write, _),
            ClientSession(read, write) as session,
        ):
            await session.initialize()
            yield session


async def load_tools(desk: Resources, specialist: Specialist, customer: str) -> list[BaseTool]:
    async with session_for(desk, specialist.server, customer) as session:
        listed = await session.list_tools()
    return [_as_tool(desk, specialist, tool) for tool in listed.tools]


def _as_tool(desk: Resources, specialist: Specialist, tool: Tool) -> BaseTool:
    async def call(args: dict, approval: str) -> dict:
        customer = get_runtime(Customer).context.id
        async with session_for(desk, specialist.server, customer, approval) as session:
            result = await session.call_tool(tool.name, args)
        text = "\n".join(block.text for block in result.content if block.type == "text")
        text = f"Error: {text}" if result.isError else text
        return {"text": text, "request": (result.structuredContent or {}).get("approval_request")}

    # A task's result is saved, so a graph that resumes does not make the call again.
    # A retry is safe, because a write runs at most once for its approval.
    as_task: Any = task(retry_policy=RetryPolicy(max_attempts=5, retry_on=Exception))

    async def run(**args: Any) -> str:
        return await call_with_approval(as_task(call), args)

    return StructuredTool(
        name=tool.name,
        description=tool.description or "",
        args_schema=tool.inputSchema,
        coroutine=run,
        return_direct=specialist.return_direct,
    )
