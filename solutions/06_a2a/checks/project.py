import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from a2a.helpers import get_artifact_text, get_message_text
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.types import TaskArtifactUpdateEvent, TaskState
from langchain_core.messages import AIMessage, convert_to_messages
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, Interrupt, interrupt

from workshop.exercises import Wrong, checks, require, require_equal, require_type


@checks(
    nudge="Put `await run` in a try. Each row of the table is one branch, and only one may run.",
    approach="On an exception, fail with reason(error) and return. If the result has "
    '"__interrupt__", send json.dumps of the first one\'s value with requires_input. Otherwise add '
    "final_text of its messages as an artifact, and complete.",
)
async def report_outcome(attempt: Callable[..., Any]) -> None:
    async def reported(outcome: Any) -> tuple[list[str], str, str]:
        """The states that the task was put in, the last one's message, and its artifacts."""
        events: list[Any] = []

        class Queue(EventQueue):
            async def enqueue_event(self, event: Any) -> None:
                events.append(event)

        async def run() -> Any:
            if isinstance(outcome, Exception):
                raise outcome
            return await outcome if asyncio.isfuture(outcome) else outcome

        with Wrong.instead_of(
            ConnectionError,
            "The run's error got out. Catch it, and fail the task with it.",
            kind="Does not catch the run's error",
        ):
            await attempt(TaskUpdater(Queue(), "task", "context"), asyncio.ensure_future(run()))
        artifacts = [e.artifact for e in events if isinstance(e, TaskArtifactUpdateEvent)]
        updates = [e.status for e in events if not isinstance(e, TaskArtifactUpdateEvent)]
        states = [TaskState.Name(u.state).removeprefix("TASK_STATE_").lower() for u in updates]
        said = get_message_text(updates[-1].message) if updates else ""
        return (
            [s for s in states if s != "working"],
            said,
            "".join(map(get_artifact_text, artifacts)),
        )

    states, _, answer = await reported({"messages": [AIMessage("It is in Leeds.")]})
    require_equal(
        states,
        ["completed"],
        "For a run that ended, the task's states:",
        kind="Misreports a finished run",
    )
    require_equal(
        answer,
        "It is in Leeds.",
        "For a run that ended, the artifact:",
        kind="Misreports a finished run",
    )
    request = {"id": "r1", "summary": "Refund $5"}
    states, said, _ = await reported(
        {"messages": [AIMessage("")], "__interrupt__": [Interrupt(request)]}
    )
    require_equal(
        states,
        ["input_required"],
        "For a run that paused, the task's states:",
        kind="Misreports a pause",
    )
    with Wrong.instead_of(
        ValueError,
        f"Send the request as JSON. The message was {said!r}.",
        kind="Does not send the request as JSON",
    ):
        require_equal(
            json.loads(said),
            request,
            "The message should be the request, as JSON.",
            kind="Does not send the request as JSON",
        )
    states, said, _ = await reported(ConnectionError("The model is not answering."))
    require_equal(
        states,
        ["failed"],
        "For a run that raised an error, the task's states:",
        kind="Misreports a failure",
    )
    require(
        "not answering" in said,
        f"The failed task should give the reason; it says {said!r}.",
        kind="Gives no reason",
    )

    never_ends = asyncio.get_running_loop().create_future()
    running = asyncio.ensure_future(reported(never_ends))
    await asyncio.sleep(0.05)
    running.cancel()
    with suppress(asyncio.CancelledError):
        await running
    require(
        running.cancelled(),
        "The task was cancelled while it ran, and your code caught the CancelledError. The caller "
        "would be told that it failed. Catch Exception, which lets cancellation through.",
        kind="Swallows cancellation",
    )


@checks(
    nudge="The two cells above do the work for a reply. The first ainvoke shows a new task's input.",
    approach='If it is no reply, return {"messages": [("user", text)]}. Otherwise await '
    "agent.aget_state(config), and give resume_with its interrupts and [json.loads(text)].",
)
async def task_input(attempt: Callable[..., Any]) -> None:
    def asking(request: str) -> Any:
        return lambda _: {"messages": [AIMessage(json.dumps(interrupt({"id": request})))]}

    builder = StateGraph(MessagesState)
    for request in ("r1", "r2"):
        builder.add_node(request, asking(request)).add_edge(START, request)
    agent = builder.compile(InMemorySaver())
    config: Any = {"configurable": {"thread_id": "check"}, "recursion_limit": 5}
    decision = {"id": "r2", "approved": True}
    for text in ("Refund order 1.", json.dumps(decision)):
        given = await attempt(agent, config, text, False)
        require_type(given, dict, f'{{"messages": [...]}} for a new task whose text is {text!r}')
        messages = [(m.type, m.text) for m in convert_to_messages(given.get("messages", []))]
        require_equal(
            messages, [("human", text)], "A new task's messages:", kind="Misreads a new task"
        )
    paused = await agent.ainvoke({"messages": []}, config)
    ids = {pending.value["id"]: pending.id for pending in paused["__interrupt__"]}
    command = await attempt(agent, config, json.dumps(decision), True)
    require_type(command, Command, "a Command for a reply")
    require_equal(
        command.resume,
        {ids["r2"]: decision},
        "Two requests wait, and the second is decided.",
        kind="Resumes the wrong interrupt",
    )
    stale = await attempt(agent, config, json.dumps({"id": "r0", "approved": True}), True)
    require(
        stale is None,
        "A decision on some other request must resume nothing.",
        kind="Resumes on another request's decision",
    )
