"""The A2A client: fetch an agent's card once, send it tasks, or use it as a tool."""

import asyncio
import os
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Annotated, Any
from urllib.parse import urlsplit

import httpx
from a2a.client import Client, ClientCallContext, ClientConfig, create_client
from a2a.helpers import new_data_part, new_text_message
from a2a.types import (
    AgentCard,
    CancelTaskRequest,
    GetTaskRequest,
    Role,
    SendMessageRequest,
    StreamResponse,
    TaskState,
)
from a2a.utils.errors import A2AError
from langchain_core.tools import BaseTool, StructuredTool, ToolException

from support_desk.interop import InteropError
from support_desk.interop.cards import BINDINGS, fetch_card
from support_desk.interop.parts import text_in
from support_desk.interop.tool_names import MAX_LENGTH, legal_tool_name
from workshop.a2a.answer import Answer, read_answer
from workshop.environment import prepare_environment
from workshop.errors import WorkshopError
from workshop.notices import notice
from workshop.processes.event_loop import in_background
from workshop.processes.servers import RESTART_VARIABLE
from workshop.settings import read_settings
from workshop.tracing import spans, wire
from workshop.tracing.runs import given_secrets
from workshop.tracing.tool_spans import remote_call

TIMEOUT_SECONDS = 600
"""The SDK's own limit is 5 seconds, less than a real model often takes."""

CANCEL_SECONDS = 5
"""How long a caller that was cancelled waits for the remote agent to cancel its task too."""


@dataclass(frozen=True, repr=False)
class RemoteAgent:
    card: AgentCard
    _client: Client
    _headers: dict[str, str]
    _peer: wire.Peer = field(default_factory=lambda: wire.Peer("A2A"))

    def __repr__(self) -> str:
        return f"<remote agent {self.card.name}>"

    async def ask(
        self,
        text: str,
        *,
        data: Any = None,
        context_id: str | None = None,
        task_id: str | None = None,
        on_status: Callable[[str], object] | None = None,
    ) -> Answer:
        """Send a task, or with `task_id` an answer to the agent's question, and await the end.

        `data` is any JSON value, sent as a data part. With it, `text` may be empty.
        `on_status` is called, on the caller's own loop, with each status message of the agent's.
        Cancelling the caller cancels the remote task.
        """
        loop, variables = asyncio.get_running_loop(), copy_context()

        def report(line: str) -> None:
            if on_status:
                loop.call_soon_threadsafe(on_status, line, context=variables)

        request = SendMessageRequest(
            message=new_text_message(text, None, context_id, task_id, Role.ROLE_USER)
        )
        if data is not None:
            if not text:
                del request.message.parts[:]
            request.message.parts.append(new_data_part(data, "application/json"))
        ended = threading.Event()
        with remote_call(self.tool_name, "A2A", {"task": text_in(request.message.parts)}) as span:
            try:
                events = await in_background(self._send(request, report, ended))
            except asyncio.CancelledError:
                # Wait for the remote cancel in a thread, since `asyncio.run` joins those on Ctrl+C.
                await asyncio.to_thread(ended.wait, CANCEL_SECONDS)
                raise
            except (A2AError, httpx.HTTPError) as error:
                problem = f"The {self.card.name} agent {_describe_failure(error)}."
                spans.set_output(span, problem, failed=True)
                raise WorkshopError(problem) from error
            answer = read_answer(events)
            spans.set_output(span, answer.text, failed=answer.state in ("failed", "rejected"))
            return answer

    async def _send(
        self, request: SendMessageRequest, report: Callable[[str], None], ended: threading.Event
    ) -> list[StreamResponse]:
        wire.a2a_peer.set(self._peer)
        context = ClientCallContext(service_parameters={**self._headers, **_trace_headers()})
        events: list[StreamResponse] = []
        reading = asyncio.create_task(self._read_into(events, request, context, report))
        try:
            await asyncio.shield(reading)
            return events
        except asyncio.CancelledError:
            with suppress(A2AError, httpx.HTTPError, TimeoutError):
                async with asyncio.timeout(CANCEL_SECONDS):
                    # The task's id comes in the first event, which may still be on its way.
                    while not (events or reading.done()):
                        await asyncio.sleep(0.02)
                    if task_id := read_answer(events).task_id or request.message.task_id:
                        cancel = CancelTaskRequest(id=task_id)
                        await self._client.cancel_task(cancel, context=context)
            raise
        finally:
            reading.cancel()
            ended.set()

    async def _read_into(
        self,
        events: list[StreamResponse],
        request: SendMessageRequest,
        context: ClientCallContext,
        report: Callable[[str], None],
    ) -> None:
        deadline = time.monotonic() + float(os.environ.get(RESTART_VARIABLE, 0))
        while True:
            try:
                async for event in self._client.send_message(request, context=context):
                    status = event.status_update.status
                    text = text_in(status.message.parts)
                    if dict(event.status_update.metadata.items()).get("notice") is True:
                        text = f"In the {self.card.name} agent: {text}"
                        notice(text, for_callers=text)
                    elif text and status.state == TaskState.TASK_STATE_WORKING:
                        report(text)
                    events.append(event)
                return await self._poll(events, context)
            except A2AError as error:
                # Safe to resend: an agent sends its first event before it starts any work.
                unstarted = self.card.capabilities.streaming and not events
                gone = isinstance(error.__cause__, httpx.NetworkError | httpx.RemoteProtocolError)
                if not (gone and unstarted) or time.monotonic() > deadline:
                    raise
                await asyncio.sleep(0.2)

    async def _poll(self, events: list[StreamResponse], context: ClientCallContext) -> None:
        """An agent may reply, or end its stream, while the task is still being worked on."""
        deadline, pause = time.monotonic() + TIMEOUT_SECONDS, 0.05
        while (so_far := read_answer(events)).state in ("submitted", "working"):
            if time.monotonic() > deadline:
                raise WorkshopError(
                    f"The {self.card.name} agent was still working after {TIMEOUT_SECONDS} seconds."
                )
            await asyncio.sleep(pause := min(1.5 * pause, 2))
            task = await self._client.get_task(GetTaskRequest(id=so_far.task_id), context=context)
            if events[-1].HasField("task"):  # the newer state has all that the older had
                events.pop()
            events.append(StreamResponse(task=task))

    @property
    def tool_name(self) -> str:
        """A name that every provider accepts, whatever the name on the card."""
        words = re.findall(r"[^\W_]+", self.card.name.lower())
        name = "_".join(words) or self.card.name.encode().hex()
        stem = legal_tool_name(f"ask_{name.removesuffix('_agent')}", MAX_LENGTH - len("_agent"))
        return f"{stem}_agent"

    def as_tool(self) -> BaseTool:
        """The agent as one tool, named and described by its card.

        In a graph with a checkpointer, the agent's question is an interrupt, and the value that
        resumes the graph is the reply. Elsewhere a question is an error result.
        """
        from workshop.a2a.relay import ask_and_relay, can_pause  # LangGraph is slow to import

        # Without an example, a small model sends a bare value, or the user's whole request.
        examples = " Or: ".join(skill.examples[0] for skill in self.card.skills if skill.examples)
        about = f"One step, worded like: {examples}" if examples else "One step, in plain words."

        async def delegate(task: Annotated[str, about]) -> tuple[str, dict[str, Any]]:
            try:
                answer = await (ask_and_relay(self.ask, task) if can_pause() else self.ask(task))
            except WorkshopError as error:
                raise ToolException(f"Error: {error}") from error
            if answer.state != "completed":
                raise ToolException(
                    f"Error: The {self.card.name} agent's task is {answer.state}. {answer.text}"
                )
            return answer.text, {"remote_calls": [asdict(use) for use in answer.calls]}

        skills = " ".join(skill.description for skill in self.card.skills)
        description = f"{self.card.description} {skills}".strip()
        self._peer.provides(self.tool_name, description)
        return StructuredTool.from_function(
            coroutine=delegate,
            name=self.tool_name,
            description=description,
            response_format="content_and_artifact",
            handle_tool_error=True,
        )


async def connect(url: str, token: str | None = None) -> RemoteAgent:
    """Fetch the card of the A2A agent at `url`, and hold a client for it.

    An address that the settings name gets `WORKSHOP_TOKEN` if no token is given.
    """
    settings = read_settings()
    if token is None and url in (settings.get(f"WORKSHOP_{name}_URL") for name in ("MATH", "TEXT")):
        token = settings.get("WORKSHOP_TOKEN")
    given_secrets.add(token or "")
    return await in_background(_connect(url, {"Authorization": f"Bearer {token}"} if token else {}))


async def _connect(url: str, headers: dict[str, str]) -> RemoteAgent:
    wire.a2a_peer.set(peer := wire.Peer("A2A"))
    try:
        card = await fetch_card(_http(), url, headers)
    except InteropError as error:
        raise WorkshopError(str(error)) from error
    if headers and any(
        urlsplit(entry.url)[:2] != urlsplit(url)[:2] for entry in card.supported_interfaces
    ):
        raise WorkshopError(
            f"The card at {url} names another address, so the token was not sent there. "
            "Start that agent with --public-url set to the address that you use."
        )
    peer.name = f"{card.name}_agent"
    client = await create_client(
        card,
        ClientConfig(
            httpx_client=_http(),
            supported_protocol_bindings=BINDINGS,
            polling=not card.capabilities.streaming,
        ),
    )
    return RemoteAgent(card, client, headers, peer)


@cache
def _http() -> httpx.AsyncClient:
    prepare_environment()
    timeout = httpx.Timeout(TIMEOUT_SECONDS, connect=5)
    return httpx.AsyncClient(timeout=timeout, event_hooks=wire.a2a_event_hooks())


def _trace_headers() -> dict[str, str]:
    headers = spans.outgoing()
    if spans.sending_to_langsmith():
        from langchain_core.runnables import ensure_config
        from langsmith import RunTree

        if run := RunTree.from_runnable_config(dict(ensure_config())):
            headers["langsmith-trace"] = run.dotted_order
    return headers


def _describe_failure(error: Exception) -> str:
    cause = error.__cause__ or error
    if isinstance(cause, httpx.TransportError):
        return "did not answer"
    if isinstance(cause, httpx.HTTPStatusError) and cause.response.status_code == 401:
        return "wants its bearer token. Check WORKSHOP_TOKEN"
    return f"refused the request: {str(error).splitlines()[0].rstrip('.')}"
