"""The A2A executor that runs a LangGraph agent for each task."""

import asyncio
import json
import logging
from dataclasses import asdict
from functools import partial
from typing import Any

from a2a.helpers import new_text_part
from a2a.server.agent_execution import RequestContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.types import Message, Role, Task, TaskState
from langchain_core.messages import BaseMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.errors import GraphRecursionError
from langgraph.types import Command, Interrupt

from workshop import notices
from workshop.a2a.questions import calls_to_approve, decisions, question_text
from workshop.a2a.tasks import FAILED, TaskExecutor, status_message
from workshop.errors import root_cause
from workshop.models.calls import tool_uses
from workshop.models.failures import ModelCallError
from workshop.models.message_text import signature, text_of

logger = logging.getLogger(__name__)

_INTERRUPT_ID = "interrupt_id"
_CALLS = "calls_to_approve"
_MODEL_FAILED = "The agent's model failed. The agent's log has the reason."


class GraphExecutor(TaskExecutor):
    """Runs one agent for each task. A context id is the agent's `thread_id`."""

    def __init__(self, agent: Runnable[Any, Any], name: str) -> None:
        self.agent = agent
        self.name = name

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        task = await self.open_task(context, event_queue)
        say = partial(status_message, task)
        if not (text := context.get_user_input().strip()):
            return await task.reject(say("The task is empty. Say what you would like done."))
        await task.start_work()
        _forward_notices(task)
        try:
            if not context.current_task:
                await self._work({"messages": [("user", text)]}, task)
            else:
                await self._resume(_last_question(context.current_task), text, task)
        except GraphRecursionError:
            await task.failed(say("The agent reached its step limit without an answer."))
        except Exception as error:
            logger.exception("The task failed")
            in_model = isinstance(root_cause(error), ModelCallError)
            await task.failed(say(_MODEL_FAILED if in_model else FAILED))

    async def _resume(self, question: Message, reply: str, task: TaskUpdater) -> None:
        asked = dict(question.metadata.items())
        calls = int(str(asked.get(_CALLS, 0)))
        if value := decisions(reply, calls) if calls else reply:
            await self._work(Command(resume={str(asked[_INTERRUPT_ID]): value}), task)
        else:  # nothing runs on an unclear reply
            again = task.new_agent_message(list(question.parts), asked)
            await task.requires_input(again)

    async def _work(self, given: Any, task: TaskUpdater) -> None:
        config: RunnableConfig = {"configurable": {"thread_id": task.context_id}}
        messages: list[BaseMessage] = []
        reported: int | None = None
        questions: list[Interrupt] = []
        async for state in self.agent.astream(given, config, stream_mode="values"):
            # The stream is read to its end, so that the pause is saved before it is reported.
            if "__interrupt__" in state:
                questions += state["__interrupt__"]
                continue
            messages = state["messages"]
            uses = tool_uses(messages, self.name)
            # The first state holds the conversation's earlier tasks, whose calls were reported.
            for use in uses[reported:] if reported is not None else []:
                await task.update_status(
                    TaskState.TASK_STATE_WORKING,
                    status_message(task, f"{signature(use.tool, use.args)} → {use.result}"),
                    # As text, because metadata would turn whole numbers into floats.
                    metadata={"tool_use": json.dumps(asdict(use))},
                )
            reported = len(uses)
        if questions:
            # One at a time: the others are raised again when the graph resumes.
            question = status_message(task, question_text(questions[0].value))
            question.metadata[_INTERRUPT_ID] = questions[0].id
            if calls := calls_to_approve(questions[0].value):
                question.metadata[_CALLS] = str(len(calls))
            await task.requires_input(question)
            return
        if not (answer := text_of(messages[-1]).strip()):
            return await task.failed(status_message(task, "The agent ended without an answer."))
        await task.add_artifact([new_text_part(answer)], name="answer")
        await task.complete()


def _last_question(paused: Task) -> Message:
    for message in [paused.status.message, *reversed(paused.history)]:
        if message.role == Role.ROLE_AGENT and _INTERRUPT_ID in message.metadata:
            return message
    raise ValueError("The task has asked no question, so it cannot take a reply.")


def _forward_notices(task: TaskUpdater) -> None:
    loop = asyncio.get_running_loop()

    def forward(text: str) -> None:
        working = TaskState.TASK_STATE_WORKING
        update = task.update_status(working, status_message(task, text), metadata={"notice": True})
        asyncio.run_coroutine_threadsafe(update, loop)

    notices.listener.set(forward)
