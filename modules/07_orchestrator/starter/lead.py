"""An orchestrator for any A2A agents: python lead.py PROVIDER:MODEL "the task" URL [URL ...]"""

import asyncio
import re
import sys

import httpx
from a2a.client import A2ACardResolver, ClientConfig, create_client
from a2a.helpers import get_message_text, get_stream_response_text, new_text_message
from a2a.types import Role, SendMessageRequest, TaskState
from a2a.utils.errors import A2AError
from guard import refuse_repeats
from langchain.agents import create_agent
from langchain_core.tools import BaseTool, tool


async def tool_for(url: str, http: httpx.AsyncClient) -> BaseTool:
    card = await A2ACardResolver(http, url).get_agent_card()
    client = await create_client(card, ClientConfig(streaming=False, httpx_client=http))

    @tool("ask_" + re.sub(r"\W", "_", card.name, flags=re.ASCII), description=card.description)
    async def delegate(task: str) -> str:
        message = new_text_message(task, role=Role.ROLE_USER)
        while True:
            try:
                [reply] = [
                    e async for e in client.send_message(SendMessageRequest(message=message))
                ]
            except A2AError as error:
                return f"Error: {error}"
            state, said = reply.task.status.state, get_message_text(reply.task.status.message)
            if state != TaskState.TASK_STATE_INPUT_REQUIRED:
                break
            answer = input(f"{card.name} asks: {said} ")
            message = new_text_message(answer, task_id=reply.task.id, role=Role.ROLE_USER)
        if reply.HasField("task") and state != TaskState.TASK_STATE_COMPLETED:
            return f"Error: the specialist did not finish. {said}"
        return get_stream_response_text(reply) or "Error: the specialist gave no result."

    return delegate


async def main(model: str, task: str, *urls: str) -> None:
    async with httpx.AsyncClient(timeout=300) as http:
        tools = [await tool_for(url, http) for url in urls]
        prompt = "Delegate complete tasks to your specialists. If one fails, say what is missing."
        agent = create_agent(model, tools, system_prompt=prompt, middleware=[refuse_repeats])
        agent = agent.with_config(recursion_limit=20)
        print((await agent.ainvoke({"messages": [("user", task)]}))["messages"][-1].text)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    asyncio.run(main(*sys.argv[1:]))
