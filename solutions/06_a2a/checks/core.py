"""Checks and hints for the core lesson."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
from a2a.client import ClientConfig, create_client
from a2a.helpers import (
    get_artifact_text,
    new_task,
    new_text_artifact,
    new_text_message,
)
from a2a.types import Role, SendMessageRequest, StreamResponse, TaskState
from a2a.utils.errors import A2AError

from workshop.a2a.answer import read_answer
from workshop.a2a.client import connect
from workshop.exercises import Wrong, checks, require, require_equal
from workshop.exercises.kit.probes import answered, ask_agent, http_server
from workshop.exercises.kit.step_limit import require_step_limit_in_script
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
            "message_id" not in str(got),
            "status.message is a Message. Use get_message_text on it.",
            kind="Does not read the status message's text",
        )
        require_equal(got, expected, situation)


@checks(
    "executor.py",
    nudge="Follow the diagram: four awaits. Then ask what the client sees if the agent raises.",
    approach='Await start_work. In a try, await self.agent.ainvoke({"messages": [("user", text)]}); if '
    "it raises, await task.failed with a fixed sentence, and return. The answer is "
    'result["messages"][-1].text: wrap it in new_text_part for add_artifact, then complete.',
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
                # A caller is not told the error's text, so it is read from the log.
                cause = [*re.findall(r"^\w+Error: .*", server.log(), re.M), str(error)][0]
                if "bad arg" in cause:
                    where += "\nnew_text_part takes a string: the message's .text."
                raise Wrong(f"Your execute raised an error: {cause}{where}") from None
            states = [e.status_update.status.state for e in events if e.HasField("status_update")]
            if TaskState.TASK_STATE_FAILED in states:
                raise Wrong(f"The task failed. The server's log ends:\n{log_tail(server.log_file)}")
            require(
                WORKING in states,
                "The task was never working. Await task.start_work() first.",
                kind="Never starts work on the task",
            )
            require(
                COMPLETED in states,
                "The task never ended. Await task.complete() last.",
                kind="Never completes the task",
            )
            texts = [
                get_artifact_text(event.artifact_update.artifact)
                for event in events
                if event.HasField("artifact_update")
            ]
            require(
                texts,
                "The task has no artifact. Await task.add_artifact before you complete.",
                kind="Adds no artifact",
            )
            require_equal(
                texts,
                [expected],
                f"Asked {question!r}, deliver the text of the agent's last message.",
            )

        events = []
        with suppress(A2AError):  # the agent meets its step limit, and raises
            events = await answered(send(f"What is {' + '.join(['1'] * 30)}?"), "Your executor")
        answer = read_answer(events)
        require(
            answer.state == "failed" and answer.text,
            "Given too long a sum, the agent raised an error. Your task must then end as failed, "
            "with a status message.",
            kind="Does not report the agent's error",
        )
        require(
            "recursion limit" not in answer.text.lower(),
            f"The error's own text reached the client: {answer.text[:80]}… Write a sentence of your own.",
            kind="Leaks an error's text",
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
        require(
            remote.card.skills,
            "The card has no skills. Give it an AgentSkill for each job.",
            kind="The card has no skills",
        )
        described = concepts(remote.as_tool().description)
        for word in ("reverse", "count"):
            require(
                concepts(word)[0] in described,
                f"No description on the card says that it can {word}, so nobody would ask it to.",
                kind="The card does not describe a skill",
            )
        for task, expected in [('Reverse "lamp".', "pmal"), ('Count the words in "a b c d".', "4")]:
            answer = await ask_agent(server, task)
            require_equal(answer.text, expected, f"Asked {task!r}. Has it the text server's tools?")
    await require_step_limit_in_script(script)
