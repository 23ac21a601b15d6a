"""The finished A2A client of module 06: discover once, ask often, offer as a tool."""

import json
import re
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Annotated, Any

import httpx
from a2a.client import A2ACardResolver, Client, ClientConfig, create_client
from a2a.helpers import get_data_parts, get_text_parts, new_text_message
from a2a.types import AgentCard, Part, Role, SendMessageRequest, StreamResponse, TaskState
from a2a.utils.errors import A2AError
from langchain_core.tools import BaseTool, StructuredTool, ToolException

from workshop.errors import WorkshopError
from workshop.runtime.background import in_background
from workshop.runtime.calls import ToolUse
from workshop.runtime.compatibility import keep_loopback_direct

PATIENCE_SECONDS = 300
"""The SDK's own limit is 5 seconds, less than a real model often takes."""


@dataclass
class Answer:
    """How a task ended, wherever the remote agent chose to put its words."""

    state: str = "unknown"
    text: str = ""
    task_id: str = field(default="", repr=False)
    context_id: str = field(default="", repr=False)
    calls: list[ToolUse] = field(default_factory=list, repr=False)


@dataclass(frozen=True, repr=False)
class RemoteAgent:
    card: AgentCard
    _client: Client

    def __repr__(self) -> str:
        return f"<remote agent {self.card.name}>"

    async def ask(
        self, text: str, *, context_id: str | None = None, task_id: str | None = None
    ) -> Answer:
        """Send a task, or with `task_id` an answer to the agent's question, and await the end."""
        message = new_text_message(text, None, context_id, task_id, Role.ROLE_USER)
        try:
            events = await in_background(self._send(SendMessageRequest(message=message)))
        except (A2AError, httpx.HTTPError) as error:
            gone = isinstance(error.__cause__ or error, httpx.TransportError)
            reason = "did not answer" if gone else f"refused the request: {error}"
            raise WorkshopError(f"The {self.card.name} agent {reason.rstrip('.')}.") from error
        return _read(events)

    async def _send(self, request: SendMessageRequest) -> list[StreamResponse]:
        return [event async for event in self._client.send_message(request)]

    def as_tool(self) -> BaseTool:
        """The agent as one tool, named and described by its card."""

        async def delegate(
            task: Annotated[str, "The whole task in plain words. The agent sees nothing else."],
        ) -> tuple[str, dict[str, Any]]:
            started = time.perf_counter()
            try:
                answer = await self.ask(task)
            except WorkshopError as error:
                raise ToolException(f"Error: {error}") from error
            if answer.state != "completed":
                raise ToolException(
                    f"Error: The {self.card.name} agent's task is {answer.state}. {answer.text}"
                )
            calls = [asdict(use) for use in answer.calls]
            times = {"started": started, "finished": time.perf_counter()}
            return answer.text, {"remote_calls": calls, **times}

        name = re.sub(r"[^a-z0-9]+", "_", self.card.name.lower()).strip("_")[:50]
        skills = " ".join(skill.description for skill in self.card.skills)
        return StructuredTool.from_function(
            coroutine=delegate,
            name=f"ask_{name.removesuffix('_agent')}_agent",
            description=f"{self.card.description} {skills}".strip(),
            response_format="content_and_artifact",
            handle_tool_error=True,
        )


async def connect(url: str) -> RemoteAgent:
    """Fetch the card of the A2A agent at `url`, and hold a client for it."""
    return await in_background(_connect(url))


async def _connect(url: str) -> RemoteAgent:
    try:
        card = await A2ACardResolver(_http(), url).get_agent_card()
    except (A2AError, httpx.InvalidURL) as error:
        raise WorkshopError(f"No A2A agent answers at {url}. Is it running?") from error
    return RemoteAgent(card, await create_client(card, ClientConfig(httpx_client=_http())))


@cache
def _http() -> httpx.AsyncClient:
    keep_loopback_direct()
    return httpx.AsyncClient(timeout=httpx.Timeout(PATIENCE_SECONDS, connect=5))


def _read(events: list[StreamResponse]) -> Answer:
    answer, remark = Answer(), ""
    artifacts: dict[str, str] = {}
    for event in events:
        if event.HasField("message"):
            return Answer("completed", _text(event.message.parts), "", event.message.context_id)
        if event.HasField("artifact_update"):
            artifact = event.artifact_update.artifact
            before = artifacts.get(artifact.artifact_id, "") if event.artifact_update.append else ""
            artifacts[artifact.artifact_id] = before + _text(artifact.parts)
            continue
        if event.HasField("task"):
            answer.task_id, answer.context_id = event.task.id, event.task.context_id
            artifacts |= {made.artifact_id: _text(made.parts) for made in event.task.artifacts}
            status = event.task.status
        else:
            update = event.status_update
            answer.task_id, answer.context_id = update.task_id, update.context_id
            if "tool_use" in update.metadata:
                answer.calls.append(ToolUse(**json.loads(str(update.metadata["tool_use"]))))
            status = update.status
        answer.state = TaskState.Name(status.state).removeprefix("TASK_STATE_").lower()
        remark = _text(status.message.parts)
    delivered = "\n".join(artifacts.values())
    answer.text = (delivered or remark) if answer.state == "completed" else (remark or delivered)
    return answer


def _text(parts: Sequence[Part]) -> str:
    data = [json.dumps(value, sort_keys=True) for value in get_data_parts(parts)]
    return "\n".join([*get_text_parts(parts), *data])
