"""An A2A specialist with the tools of server.py: python specialist.py PROVIDER:MODEL PORT"""

import asyncio
import contextlib
import sys
from pathlib import Path

import uvicorn
from a2a.helpers import new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from guard import refuse_repeats
from langchain.agents import create_agent
from langchain_core.runnables import Runnable
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from starlette.applications import Starlette


class Executor(AgentExecutor):
    def __init__(self, agent: Runnable) -> None:
        self.agent = agent

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        if not context.current_task:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        await task.start_work()
        text, thread = context.get_user_input(), {"configurable": {"thread_id": context.task_id}}
        try:
            given = {"messages": [("user", text)]}
            if context.current_task:  # this is the reply to the question that the task asked
                waiting = (await self.agent.aget_state(thread)).interrupts
                given = Command(resume={waiting[0].id: text})
            result = await self.agent.ainvoke(given, thread)
        except Exception as error:
            return await task.failed(task.new_agent_message([new_text_part(str(error))]))
        if questions := result.get("__interrupt__"):
            question = new_text_part(str(questions[0].value))
            return await task.requires_input(task.new_agent_message([question]))
        await task.add_artifact([new_text_part(result["messages"][-1].text)])
        await task.complete()

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


async def main(model: str, port: int) -> None:
    url = f"http://127.0.0.1:{port}"
    card = AgentCard(
        name="words",
        description="Count the words in a text.",
        version="1.0.0",
        supported_interfaces=[
            AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
        ],
        capabilities=AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id="count", name="Count", description="Count words.", tags=["text"])],
    )
    server = str(Path(__file__).with_name("server.py"))
    stdio = {"transport": "stdio", "command": sys.executable, "args": [server]}
    async with MultiServerMCPClient({"tools": stdio}).session("tools") as session:
        tools, saver = await load_mcp_tools(session), InMemorySaver()
        agent = create_agent(model, tools, middleware=[refuse_repeats], checkpointer=saver)
        agent = agent.with_config(recursion_limit=20)
        handler = DefaultRequestHandler(Executor(agent), InMemoryTaskStore(), card)
        routes = [*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/")]
        await uvicorn.Server(uvicorn.Config(Starlette(routes=routes), port=port)).serve()


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(main(sys.argv[1], int(sys.argv[2])))
