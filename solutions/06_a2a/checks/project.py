import json
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from a2a.helpers import get_artifact_text, get_message_text
from a2a.server.tasks import TaskUpdater
from a2a.types import TaskArtifactUpdateEvent, TaskState
from langchain_core.messages import AIMessage, convert_to_messages
from langgraph.types import Command, Interrupt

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

        async def enqueue_event(event: Any) -> None:
            events.append(event)

        class Run:
            def __await__(self) -> Any:
                yield from ()
                if isinstance(outcome, Exception):
                    raise outcome
                return outcome

        queue: Any = SimpleNamespace(enqueue_event=enqueue_event)
        with Wrong.instead_of(
            ConnectionError, "The run's error got out. Catch it, and fail the task with it."
        ):
            await attempt(TaskUpdater(queue, "task", "context"), Run())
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
    require_equal(states, ["completed"], "For a run that ended, the task's states:")
    require_equal(answer, "It is in Leeds.", "For a run that ended, the artifact:")
    request = {"id": "r1", "summary": "Refund $5"}
    states, said, _ = await reported(
        {"messages": [AIMessage("")], "__interrupt__": [Interrupt(request)]}
    )
    require_equal(states, ["input_required"], "For a run that paused, the task's states:")
    require_equal(said, json.dumps(request), "The message should be the request, as JSON.")
    states, said, _ = await reported(ConnectionError("The model is not answering."))
    require_equal(states, ["failed"], "For a run that raised an error, the task's states:")
    require("not answering" in said, f"The failed task should give the reason; it says {said!r}.")


@checks(
    nudge="The two cells above do the work for a reply. The first ainvoke shows a new task's input.",
    approach='If it is no reply, return {"messages": [("user", text)]}. Otherwise await '
    "agent.aget_state(config), and give resume_with its interrupts and [json.loads(text)].",
)
async def task_input(attempt: Callable[..., Any]) -> None:
    config = {"configurable": {"thread_id": "check"}}

    async def aget_state(given: Any) -> Any:
        require_equal(given, config, "Read the state of this task's own thread.")
        return SimpleNamespace(
            interrupts=tuple(Interrupt({"id": f"r{n}"}, f"i{n}") for n in (1, 2))
        )

    agent, decision = SimpleNamespace(aget_state=aget_state), {"id": "r2", "approved": True}
    for text in ("Refund order 1.", json.dumps(decision)):
        given = await attempt(agent, config, text, False)
        require_type(given, dict, f'{{"messages": [...]}} for a new task whose text is {text!r}')
        messages = [(m.type, m.text) for m in convert_to_messages(given.get("messages", []))]
        require_equal(messages, [("human", text)], "A new task's messages:")
    command = await attempt(agent, config, json.dumps(decision), True)
    require_type(command, Command, "a Command for a reply")
    require_equal(command.resume, {"i2": decision}, "Two requests wait, and the second is decided.")
    stale = await attempt(agent, config, json.dumps({"id": "r0", "approved": True}), True)
    require(stale is None, "A decision on some other request must resume nothing.")
