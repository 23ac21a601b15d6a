"""The same system on the SDKs alone, in two styles. Only the model comes from the course.

"tutorial" starts a process for each MCP call, and fetches a card for each delegation.
"bare" holds its connections, and answers with streamed tasks.
As a script, it is one specialist: python plain_sdks.py STYLE NAME PORT
"""

import asyncio
import os
import socket
import subprocess
import sys
from contextlib import AsyncExitStack
from typing import Any

from workshop.paths import script

DESCRIPTIONS = {"math": "Does arithmetic.", "text": "Reverse a text, or count its words."}


def agent_with(tools: list) -> Any:
    import httpx2
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    from workshop.models import practice
    from workshop.models.transport import in_process_transport

    client = httpx2.AsyncClient(transport=in_process_transport(practice.respond))
    model = ChatOpenAI(model="practice", api_key="none", http_async_client=client)
    return create_agent(model, tools).with_config(recursion_limit=40)


async def mcp_tools(style: str, name: str, stack: AsyncExitStack) -> list:
    from langchain_mcp_adapters.client import MultiServerMCPClient
    from langchain_mcp_adapters.tools import load_mcp_tools

    server = {"transport": "stdio", "command": sys.executable, "env": dict(os.environ)}
    client = MultiServerMCPClient(
        {name: {**server, "args": [str(script(f"05_mcp/{name}_server.py"))]}}
    )
    if style == "tutorial":
        return await client.get_tools()
    return await load_mcp_tools(await stack.enter_async_context(client.session(name)))


async def delegation(style: str, name: str, url: str) -> Any:
    import httpx
    from a2a.client import ClientConfig, create_client
    from a2a.helpers import get_stream_response_text, new_text_message
    from a2a.types import Role, SendMessageRequest
    from a2a.utils.errors import A2AError
    from langchain_core.tools import tool

    config = ClientConfig(httpx_client=httpx.AsyncClient(timeout=120))
    for _ in range(3000):
        try:
            held = await create_client(url, config)
            break
        except A2AError:
            await asyncio.sleep(0.02)

    async def send(client: Any, task: str) -> str:
        request = SendMessageRequest(message=new_text_message(task, role=Role.ROLE_USER))
        return "".join([get_stream_response_text(e) async for e in client.send_message(request)])

    @tool(f"ask_{name}_agent", description=DESCRIPTIONS[name])
    async def delegate(task: str) -> str:
        if style == "bare":
            return await send(held, task)
        async with httpx.AsyncClient(timeout=120) as http:
            return await send(await create_client(url, ClientConfig(httpx_client=http)), task)

    return delegate


async def orchestrator(style: str, stack: AsyncExitStack) -> Any:
    urls = {}
    for name in DESCRIPTIONS:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = str(free.getsockname()[1])
        stack.callback(subprocess.Popen([sys.executable, __file__, style, name, port]).kill)
        urls[name] = f"http://127.0.0.1:{port}"
    agent_with([])  # the slow imports, while the specialists do theirs
    notes = await mcp_tools(style, "notes", stack)
    return agent_with([*notes, *[await delegation(style, *item) for item in urls.items()]])


async def specialist(style: str, name: str, port: str) -> None:
    import uvicorn
    from a2a.helpers import new_task_from_user_message, new_text_message, new_text_part
    from a2a.server.agent_execution import AgentExecutor
    from a2a.server.request_handlers import DefaultRequestHandler
    from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
    from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
    from a2a.types import AgentCapabilities, AgentCard, AgentInterface
    from starlette.applications import Starlette

    class Executor(AgentExecutor):
        async def execute(self, context: Any, queue: Any) -> None:
            task = TaskUpdater(queue, context.task_id, context.context_id)
            if style == "bare":
                await queue.enqueue_event(new_task_from_user_message(context.message))
                await task.start_work()
            result = await agent.ainvoke({"messages": [context.get_user_input()]})
            if style == "tutorial":
                return await queue.enqueue_event(new_text_message(result["messages"][-1].text))
            await task.add_artifact([new_text_part(result["messages"][-1].text)])
            await task.complete()

        async def cancel(self, context: Any, queue: Any) -> None:
            await TaskUpdater(queue, context.task_id, context.context_id).cancel()

    url = f"http://127.0.0.1:{port}"
    way = AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
    streaming = AgentCapabilities(streaming=style == "bare")
    card = AgentCard(name=name, supported_interfaces=[way], capabilities=streaming)
    async with AsyncExitStack() as stack:
        agent = agent_with(await mcp_tools(style, name, stack))
        handler = DefaultRequestHandler(Executor(), InMemoryTaskStore(), card)
        app = Starlette(
            routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")]
        )
        await uvicorn.Server(uvicorn.Config(app, port=int(port), log_level="error")).serve()


if __name__ == "__main__":
    asyncio.run(specialist(*sys.argv[1:]))
