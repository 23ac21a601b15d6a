"""Serving an agent over A2A: its card, its tasks and its routes."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from a2a.server.agent_execution import AgentExecutor
from a2a.server.agent_execution.active_task import TERMINAL_TASK_STATES
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore
from a2a.types import AgentCapabilities, AgentCard, AgentInterface, AgentSkill, Task
from langchain_core.runnables import Runnable
from starlette.applications import Starlette

from workshop.a2a.executor import GraphExecutor
from workshop.a2a.spans import TracedExecutor
from workshop.app.access import requested_binding
from workshop.app.serving import serve_app
from workshop.errors import WorkshopError

Servable = Runnable[Any, Any] | AgentExecutor

KEPT_TASKS = 500


def agent_card(name: str, description: str, skills: Sequence[AgentSkill]) -> AgentCard:
    """A card for an agent that takes and gives text. `serve_agent` adds its address."""
    return AgentCard(
        name=name,
        description=description,
        version="1.0.0",
        capabilities=AgentCapabilities(streaming=True),
        default_input_modes=["text/plain"],
        default_output_modes=["text/plain"],
        skills=skills,
    )


def serve_agent(
    card: AgentCard, build: Callable[[], Awaitable[Servable] | Servable], **handler_options: Any
) -> None:
    """Serve what `build` returns over A2A: an agent, or an executor of your own.

    Other options, such as a `task_store`, go to the SDK's `DefaultRequestHandler`.
    """
    if not isinstance(card, AgentCard) or not callable(build):
        raise WorkshopError("serve_agent takes a card, then the function that builds the agent.")

    async def build_app(url: str) -> Starlette:
        built = build()
        inside = await built if inspect.isawaitable(built) else built
        if not isinstance(inside, Runnable | AgentExecutor):
            raise WorkshopError(f"{build.__name__} must return an agent, not {inside!r}.")
        if requested_binding().token:
            card.security_schemes["bearer"].http_auth_security_scheme.scheme = "Bearer"
            card.security_requirements.add().schemes["bearer"].SetInParent()
        return agent_app(card, inside, url, **handler_options)

    serve_app(build_app)


def agent_app(card: AgentCard, inside: Servable, url: str, **handler_options: Any) -> Starlette:
    """One agent's routes, to be reached at `url`. A server can mount several side by side."""
    executor = inside if isinstance(inside, AgentExecutor) else GraphExecutor(inside, card.name)
    # With a 0.3 interface, the SDK also writes the fields that a 0.3 client expects on a card.
    card.supported_interfaces.extend(
        AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version=version)
        for version in ("1.0", "0.3")
    )
    options = {"task_store": RecentTasks(), "validate_input_modes": True, **handler_options}
    handler = DefaultRequestHandler(
        agent_executor=TracedExecutor(executor, card.name), agent_card=card, **options
    )
    rpc = create_jsonrpc_routes(handler, "/", enable_v0_3_compat=True)
    return Starlette(routes=[*create_agent_card_routes(card), *rpc])


class RecentTasks(InMemoryTaskStore):
    """Forgets the oldest finished tasks, so that a server's memory stays level."""

    def __init__(self) -> None:
        super().__init__()
        self._finished: dict[str, None] = {}

    async def save(self, task: Task, context: ServerCallContext) -> None:
        await super().save(task, context)
        if task.status.state in TERMINAL_TASK_STATES:
            self._finished[task.id] = None
        if len(self._finished) > KEPT_TASKS:
            del self._finished[oldest := next(iter(self._finished))]
            await self.delete(oldest, context)
