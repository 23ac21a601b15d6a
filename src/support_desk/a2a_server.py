"""Serving an executor over A2A: its card, its task store and its token check."""

from abc import abstractmethod
from contextlib import AsyncExitStack
from typing import Any

from a2a.helpers import new_task_from_user_message
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill
from starlette.routing import Mount, Router

from support_desk.resources import Resources
from support_desk.tokens import require_token


class TaskExecutor(AgentExecutor):
    """Opens a task for a first message. A reply continues the task that it names."""

    @abstractmethod
    async def work_on(self, task: TaskUpdater, context: RequestContext) -> None: ...

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        assert context.message and context.task_id and context.context_id
        if not context.current_task:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        await task.start_work()
        await self.work_on(task, context)

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await TaskUpdater(event_queue, context.task_id or "", context.context_id or "").cancel()


def agent_card(name: str, description: str, url: str) -> AgentCard:
    bearer: Any = {"bearer": {"http_auth_security_scheme": {"scheme": "bearer"}}}
    return AgentCard(
        name=name,
        description=description,
        version="1.0.0",
        supported_interfaces=[
            AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
        ],
        capabilities=AgentCapabilities(streaming=False),
        security_schemes=bearer,
        security_requirements=[{"schemes": {"bearer": {}}}],
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=[AgentSkill(id=name, name=name, description=description, tags=["support"])],
    )


def a2a_app(
    desk: Resources, name: str, description: str, executor: AgentExecutor, stack: AsyncExitStack
) -> Router:
    """The card is public. All else needs a customer's token."""
    card = agent_card(name, description, f"{desk.public_url}/{name}/")
    # A task that waits for staff is dropped from memory, and read from the store when they reply.
    handler = DefaultRequestHandler(executor, desk.tasks, card, interrupted_task_timeout=60)
    stack.push_async_callback(handler.aclose)
    rpc = require_token(Router(create_jsonrpc_routes(handler, "/")), desk.secret, name)
    return Router([*create_agent_card_routes(card), Mount("", rpc)])
