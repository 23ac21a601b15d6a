"""A specialist: an agent with one MCP server's tools, behind A2A, that can pause and resume."""

import json
from itertools import takewhile
from typing import Any

from a2a.helpers import new_text_part
from a2a.server.agent_execution import RequestContext
from a2a.server.tasks import TaskUpdater
from langchain.agents import create_agent

from support_desk import pruning, tracing
from support_desk.a2a_server import TaskExecutor
from support_desk.approval import resume_with
from support_desk.mcp_client import load_tools
from support_desk.members import Specialist
from support_desk.middleware import Customer, reason, standard_middleware
from support_desk.resources import Resources


async def task_input(agent: Any, config: dict, text: str, is_reply: bool) -> Any:
    """What to run the graph on: a new task's text, or the decision that a paused one waits for."""
    if not is_reply:
        return {"messages": [("user", text)]}
    state = await agent.aget_state(config)
    return resume_with(state.interrupts, [json.loads(text)])


async def report_outcome(task: TaskUpdater, run: Any) -> None:
    """Await the graph's run, and leave the task paused, failed with its reason, or completed."""
    try:
        result = await run
    except Exception as error:
        await task.failed(task.new_agent_message([new_text_part(reason(error))]))
        return
    if interrupts := result.get("__interrupt__"):
        question = new_text_part(json.dumps(interrupts[0].value))
        await task.requires_input(task.new_agent_message([question]))
    else:
        await task.add_artifact([new_text_part(final_text(result["messages"]))])
        await task.complete()


def final_text(messages: list) -> str:
    """The tools' results if the run ended with them, or else the model's last reply."""
    results = list(takewhile(lambda message: message.type == "tool", reversed(messages)))
    return "\n".join(message.text for message in reversed(results or messages[-1:]))


class SpecialistExecutor(TaskExecutor):
    def __init__(self, desk: Resources, specialist: Specialist) -> None:
        self.desk, self.specialist = desk, specialist
        self.agent: Any = None

    async def work_on(self, task: TaskUpdater, context: RequestContext) -> None:
        await report_outcome(task, self._run(context))

    async def _run(self, context: RequestContext) -> dict:
        desk, name, call = self.desk, self.specialist.agent, context.call_context
        text, is_reply = context.get_user_input(), bool(context.current_task)
        customer = Customer(call.user.user_name)
        shown = "the staff's decision" if is_reply else text  # a decision holds a token
        with tracing.span(desk.tracer, name, f"invoke_agent {name}", shown, call.state["headers"]):
            self.agent = self.agent or await self._build(customer)
            # The task store shows a task only to its customer, so the thread is theirs alone too.
            config = {"configurable": {"thread_id": context.task_id}}
            pruning.note_thread(desk.db, str(context.task_id), customer.id)
            given = await task_input(self.agent, config, text, is_reply)
            return await self.agent.ainvoke(given, config, context=customer, durability="sync")

    async def _build(self, customer: Customer) -> Any:
        """At the first task, so that the services can start in any order."""
        return create_agent(
            self.desk.model,
            await load_tools(self.desk, self.specialist, customer.id),
            system_prompt=self.specialist.prompt,
            middleware=standard_middleware(self.desk.tracer, self.specialist.agent),
            context_schema=Customer,
            checkpointer=self.desk.checkpointer,
        ).with_config(recursion_limit=40)
