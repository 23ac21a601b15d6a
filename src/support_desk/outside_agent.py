"""Somebody else's A2A agent as a tool of the front desk."""

import asyncio
from urllib.parse import urlsplit

import httpx
from a2a.client import ClientConfig, create_client
from a2a.helpers import new_text_message
from a2a.types import GetTaskRequest, Message, Role, SendMessageRequest, Task, TaskState
from langchain_core.tools import BaseTool, tool
from langgraph.runtime import get_runtime

from support_desk import inbox
from support_desk.interop.cards import BINDINGS, fetch_card
from support_desk.interop.parts import text_in
from support_desk.members import OutsideAgent
from support_desk.middleware import Customer
from support_desk.outside_calls import TIMEOUT_SECONDS, call_outside
from support_desk.resources import Resources

BUSY = (TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING)


def as_tool(desk: Resources, agent: OutsideAgent) -> BaseTool:
    async def send(args: dict) -> str:
        customer = get_runtime(Customer).context
        waiting = customer.question or {}
        message = new_text_message(str(args["task"]), role=Role.ROLE_USER)
        if waiting.get("agent") == agent.name:
            message.task_id, message.context_id = waiting["task_id"], waiting["context_id"]
        reply = await asyncio.wait_for(_exchange(agent, message), TIMEOUT_SECONDS)
        if isinstance(reply, Message):
            return text_in(reply.parts)
        said = text_in(reply.status.message.parts)
        if reply.status.state == TaskState.TASK_STATE_INPUT_REQUIRED:
            question = {"agent": agent.name, "task_id": reply.id, "context_id": reply.context_id}
            inbox.save_question(desk.db, customer.turn, question)
            return f"{agent.name} asks: {said}\n(Your next message goes to {agent.name}.)"
        if reply.status.state != TaskState.TASK_STATE_COMPLETED:
            return f"{agent.name} could not do that. {said}"
        return text_in([part for artifact in reply.artifacts for part in artifact.parts]) or said

    @tool(name := f"ask_{agent.name}", description=agent.description)
    async def ask(task: str) -> str:
        args = {"task": task}
        return await call_outside(desk, agent.name, name, args, send, agent.needs_approval)

    return ask


async def _exchange(agent: OutsideAgent, message: Message) -> Task | Message:
    """Send the message, and wait until its task pauses or ends."""
    # Not `desk.http`, which would send one of our tokens.
    async with httpx.AsyncClient(headers=agent.headers, timeout=TIMEOUT_SECONDS) as http:
        card = await fetch_card(http, agent.url, {})
        # Only the path is the card's to choose, or an edited card could send the key anywhere.
        scheme, host, *_ = urlsplit(agent.url)
        for interface in card.supported_interfaces:
            interface.url = urlsplit(interface.url)._replace(scheme=scheme, netloc=host).geturl()
        config = ClientConfig(
            streaming=False, httpx_client=http, supported_protocol_bindings=BINDINGS
        )
        client = await create_client(card, config)
        *_, last = [
            event async for event in client.send_message(SendMessageRequest(message=message))
        ]
        if last.HasField("message"):
            return last.message
        task = last.task
        while task.status.state in BUSY:
            await asyncio.sleep(0.5)
            task = await client.get_task(GetTaskRequest(id=task.id))
        return task
