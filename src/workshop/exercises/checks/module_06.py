import re
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import httpx
from a2a.client import ClientConfig, create_client
from a2a.helpers import (
    get_artifact_text,
    new_task,
    new_text_artifact,
    new_text_artifact_update_event,
    new_text_message,
    new_text_status_update_event,
)
from a2a.types import Role, SendMessageRequest, StreamResponse, TaskState
from a2a.utils.errors import A2AError

from workshop.a2a.answer import Answer
from workshop.a2a.client import connect
from workshop.exercises import Wrong, checks, require, require_equal, require_type
from workshop.exercises.checks.probes import answered, http_server
from workshop.exercises.checks.step_limit import require_step_limit_in_script
from workshop.models.practice.words import concepts
from workshop.processes.launch import log_tail

WORKING, COMPLETED = TaskState.TASK_STATE_WORKING, TaskState.TASK_STATE_COMPLETED


@checks(
    nudge="The two cells above print everything that you need. Look at the state first.",
    approach="If task.status.state is not TaskState.TASK_STATE_COMPLETED, return the error with "
    "get_message_text(task.status.message). Otherwise join get_artifact_text of each artifact.",
)
def read_task(attempt: Callable[..., Any]) -> None:
    error = "Error: No luck."
    for state, texts, expected, situation in [
        (COMPLETED, ["12"], "12", "A completed task's answer is in its artifacts."),
        (COMPLETED, ["12", "13"], "12\n13", "A task can have several artifacts."),
        (TaskState.TASK_STATE_FAILED, ["half"], error, "A failed task left an artifact."),
        (TaskState.TASK_STATE_CANCELED, [], error, "Any state but completed is an error."),
        (TaskState.TASK_STATE_INPUT_REQUIRED, [], error, "Any state but completed is an error."),
    ]:
        task = new_task("t", "c", state, [new_text_artifact("answer", text) for text in texts])
        task.status.message.CopyFrom(new_text_message("No luck."))
        got = attempt(task)
        require(
            "message_id" not in str(got), "status.message is a Message. Use get_message_text on it."
        )
        require_equal(got, expected, situation)


@checks(
    "executor.py",
    nudge="Four lines, each with an await: start, run the agent, deliver, finish.",
    approach="After start_work, keep the result of self.agent.ainvoke(...). Its answer is "
    'result["messages"][-1].text. Wrap that in new_text_part for add_artifact, then complete.',
)
async def executor(script: Path) -> None:
    async with (
        http_server(script) as server,
        httpx.AsyncClient(trust_env=False, timeout=30) as http,
    ):
        client = await create_client(server.url, ClientConfig(httpx_client=http))

        async def send(text: str) -> list[StreamResponse]:
            request = SendMessageRequest(message=new_text_message(text, role=Role.ROLE_USER))
            return [event async for event in client.send_message(request)]

        for question, expected in [("What is 19 * 3?", "57"), ("What is (8 - 2) / 4?", "1.5")]:
            try:
                events = await answered(send(question), "Your executor")
            except A2AError as error:
                line = re.findall(rf'{script.name}", line (\d+).*\n(.*)', server.log())
                where = f"\nAt line {line[-1][0]}: {line[-1][1].strip()}" if line else ""
                if "bad arg" in str(error):
                    where += "\nnew_text_part takes a string: the message's .text."
                raise Wrong(f"Your execute raised an error: {error}{where}") from None
            states = [e.status_update.status.state for e in events if e.HasField("status_update")]
            if TaskState.TASK_STATE_FAILED in states:
                raise Wrong(f"The task failed. The server's log ends:\n{log_tail(server.log_file)}")
            require(WORKING in states, "The task was never working. Await task.start_work() first.")
            require(COMPLETED in states, "The task never ended. Await task.complete() last.")
            texts = [
                get_artifact_text(event.artifact_update.artifact)
                for event in events
                if event.HasField("artifact_update")
            ]
            require(texts, "The task has no artifact. Await task.add_artifact before you complete.")
            require_equal(
                texts,
                [expected],
                f"Asked {question!r}, deliver the text of the agent's last message.",
            )


@checks(
    "text_agent.py",
    nudge="math_agent.py has both parts. What must change is the name, the words and the server.",
    approach='build_card returns agent_card(name="text", description=..., skills=[...]), with an '
    "AgentSkill for reversing and one for counting words. build_agent is the math agent's, with "
    'script("05_mcp/text_server.py").',
)
async def text_agent(script: Path) -> None:
    async with http_server(script) as server:
        remote = await connect(server.url)
        require_equal(remote.card.name, "text", "Check the name on the card.")
        require(remote.card.skills, "The card has no skills. Give it an AgentSkill for each job.")
        described = concepts(remote.as_tool().description)
        for word in ("reverse", "count"):
            require(
                concepts(word)[0] in described,
                f"No description on the card says that it can {word}, so nobody would ask it to.",
            )
        for task, expected in [('Reverse "lamp".', "pmal"), ('Count the words in "a b c d".', "4")]:
            answer = await answered(remote.ask(task), "The agent")
            require_equal(answer.text, expected, f"Asked {task!r}. Has it the text server's tools?")
    await require_step_limit_in_script(script)


@checks(
    nudge="Skip the kinds that have no state. Compare each state with the last one that you kept.",
    approach='For each event, get kind = event.WhichOneof("payload"). For "task" and "status_update", '
    "take TaskState.Name of the state, and append it unless it is already the list's last item.",
)
def states_of(attempt: Callable[..., Any]) -> None:
    def update(state: TaskState) -> StreamResponse:
        return StreamResponse(status_update=new_text_status_update_event("t", "c", state, "."))

    events = [
        StreamResponse(task=new_task("t", "c", TaskState.TASK_STATE_SUBMITTED)),
        *map(update, [WORKING, WORKING, TaskState.TASK_STATE_INPUT_REQUIRED, WORKING]),
        StreamResponse(artifact_update=new_text_artifact_update_event("t", "c", "answer", "12")),
        update(COMPLETED),
    ]
    states = attempt(events)
    require_type(states, list, "a list of names")
    require(all(isinstance(state, str) for state in states), "Use TaskState.Name on each state.")
    expected = ["SUBMITTED", "WORKING", "INPUT_REQUIRED", "WORKING", "COMPLETED"]
    require_equal(
        states,
        [f"TASK_STATE_{name}" for name in expected],
        "Read task and status_update events only. Drop a repeat, but keep a return to a state.",
    )


@checks(
    nudge='It is the two cells above in a loop. The state to watch for is "input_required".',
    approach="answer = await remote.ask(text). While its state is input_required, ask again with "
    "reply_to(answer.text) and task_id=answer.task_id. Return answer.",
)
async def see_through(attempt: Callable[..., Any]) -> None:
    for questions, ending in [
        ([], "completed"),
        (["size?", "milk?"], "completed"),
        (["a?"], "failed"),
    ]:
        heard: list[str] = []
        answer = await attempt(_asker(questions, ending, heard), "coffee", str.upper)
        require_type(answer, Answer, "the last Answer")
        expected = ["coffee", *map(str.upper, questions)]
        require_equal(heard, expected, "Answer every question with reply_to(its text). It heard:")
        require_equal(answer.state, ending, "Return the last answer, not the first. Its state:")


def _asker(questions: list[str], ending: str, heard: list[str]) -> SimpleNamespace:
    async def ask(
        text: str, *, task_id: str | None = None, context_id: str | None = None
    ) -> Answer:
        require(len(heard) <= len(questions), f"The task had {ending}, and takes no more messages.")
        require(
            not heard or task_id == "t1", "Without the task's task_id, a reply starts a new task."
        )
        heard.append(text)
        if len(heard) <= len(questions):
            return Answer("input_required", questions[len(heard) - 1], "t1", "c1")
        return Answer(ending, "The end.", "t1", "c1")

    return SimpleNamespace(ask=ask)


@checks(
    nudge="Make a dictionary of the spans by id first, so that you can go from a span to its parent.",
    approach='For each span of kind "LLM", follow parent_id in a while loop until the kind is '
    '"AGENT". Add the tokens to the total under that span\'s name.',
)
def tokens_by_agent(attempt: Callable[..., Any]) -> None:
    spans = [
        {
            "context": {"span_id": own},
            "parent_id": parent,
            "span_kind": kind,
            "name": name,
            "attributes": {"llm.token_count.total": tokens} if tokens else {},
        }
        for own, parent, kind, name, tokens in [
            ("f", "e", "LLM", "model", 5),
            ("b", "a", "LLM", "model", 100),
            ("a", None, "AGENT", "lead", 0),
            ("c", "a", "LLM", "model", 200),
            ("d", "a", "AGENT", "helper", 0),
            ("e", "d", "TOOL", "summarise", 0),
        ]
    ]
    totals = attempt(spans)
    require_type(totals, dict, "a dictionary")
    require_equal(
        sorted(totals),
        ["helper", "lead"],
        "Go up from each LLM span to the nearest AGENT. The names:",
    )
    require_equal(totals, {"lead": 300, "helper": 5}, "Add up all of an agent's own model calls.")


@checks(
    nudge='A "protocolVersion" can be on the card itself, and in each of its "supportedInterfaces".',
    approach="Collect them from both places, using .get for a key that may be missing. Shorten each "
    'with ".".join(version.split(".")[:2]), and return sorted(set(...)).',
)
def versions_of(attempt: Callable[..., Any]) -> None:
    new, old = {"protocolVersion": "1.0"}, {"protocolVersion": "0.3"}
    for card, expected, advice in [
        ({"supportedInterfaces": [new]}, ["1.0"], "A 1.0 card has only the list."),
        (old, ["0.3"], "A 0.3 card has its version at the top, and no list."),
        ({"protocolVersion": "0.3.0"}, ["0.3"], "Drop a version's third number."),
        ({**old, "supportedInterfaces": [new, old]}, ["0.3", "1.0"], "Give each once, sorted."),
    ]:
        try:
            require_equal(attempt(card), expected, advice)
        except KeyError as error:
            raise Wrong(f"{advice} So it has no {error}: use .get.") from None
