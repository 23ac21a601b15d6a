"""A specialist as a tool of the front desk. Its requests for approval are passed on to staff."""

import json
import logging
from collections.abc import Awaitable, Callable

import httpx
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_artifact_text, get_message_text, new_text_message
from a2a.types import GetTaskRequest, Role, SendMessageRequest, Task, TaskState
from a2a.utils.constants import TERMINAL_TASK_STATES
from a2a.utils.errors import A2AError
from langchain_core.tools import BaseTool, tool
from langgraph.func import task
from langgraph.runtime import get_runtime

from support_desk import tracing
from support_desk.a2a_server import agent_card
from support_desk.approval import ask_staff
from support_desk.members import Specialist
from support_desk.middleware import Customer, reason
from support_desk.resources import Resources
from support_desk.tokens import sign_token

logger = logging.getLogger(__name__)


class Undelivered(Exception):
    """A decision may or may not have reached its specialist, so it must be sent again."""


async def relay(send: Callable[[str, str | None], Awaitable[dict]], text: str) -> str:
    """Send a task, put each of its requests to staff, and return its answer."""
    # On resume this function runs again from its top. A LangGraph task's result is saved, so
    # nothing is sent twice, and the decision goes to the very task that asked for it.
    send_once = task(send)
    reply = await send_once(text, None)
    while reply["request"]:
        decision = ask_staff(reply["request"])
        reply = await send_once(json.dumps(decision), reply["task_id"])
    return reply["text"]


def as_tool(desk: Resources, specialist: Specialist) -> BaseTool:
    async def send(text: str, task_id: str | None) -> dict:
        customer = get_runtime(Customer).context.id
        try:
            remote = await send_message(desk, specialist, customer, text, task_id)
        except (A2AError, httpx.HTTPError) as error:
            _tell_staff(desk, specialist, f"{desk.url_of(specialist.agent)}: {reason(error)}")
            if task_id:
                raise Undelivered(f"Waiting for the {specialist.name} specialist.") from error
            return {"request": None, "text": f"Error: The {specialist.name} specialist is down."}
        if remote.status.state == TaskState.TASK_STATE_FAILED:
            _tell_staff(desk, specialist, get_message_text(remote.status.message))
            text = (
                f"Error: The {specialist.name} specialist stopped. The receipt shows what it did."
            )
            return {"request": None, "text": text}
        return read_reply(remote)

    @tool(f"ask_{specialist.name}", description=specialist.description)
    async def ask(task: str) -> str:
        return await relay(send, task)

    return ask


def _tell_staff(desk: Resources, specialist: Specialist, cause: str) -> None:
    """In the log and the trace only, because a cause may name a host, a deployment or a key."""
    logger.warning("%s failed: %s", specialist.agent, cause)
    with tracing.span(desk.tracer, specialist.agent, f"send_message {specialist.agent}", ""):
        tracing.set_output(f"Error: {cause}")


async def send_message(
    desk: Resources, specialist: Specialist, customer: str, text: str, task_id: str | None = None
) -> Task:
    """Start a task, or reply to one, and wait until it pauses or ends."""
    async with desk.http(sign_token(desk.secret, specialist.agent, customer)) as http:
        config = ClientConfig(streaming=False, httpx_client=http)
        card = agent_card(specialist.agent, specialist.description, desk.url_of(specialist.agent))
        client = await create_client(card, config)
        if task_id:  # before a crash, this reply may have been sent already
            earlier = await client.get_task(GetTaskRequest(id=task_id))
            if earlier.status.state in TERMINAL_TASK_STATES:
                return earlier
        message = new_text_message(text, task_id=task_id, role=Role.ROLE_USER)
        events = [e async for e in client.send_message(SendMessageRequest(message=message))]
        return events[-1].task


def read_reply(remote: Task) -> dict:
    """The task as plain data, which a checkpoint can hold."""
    said, request = get_message_text(remote.status.message), None
    if remote.status.state == TaskState.TASK_STATE_INPUT_REQUIRED:
        text, request = "", json.loads(said)
    elif remote.status.state == TaskState.TASK_STATE_COMPLETED:
        text = get_artifact_text(remote.artifacts[-1])
    else:
        text = f"Error: the specialist failed. {said}"
    return {"task_id": remote.id, "request": request, "text": text}
