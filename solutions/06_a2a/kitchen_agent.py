"""An A2A agent with no model: fixed rules that show each way in which a task can go."""

import asyncio
from collections import defaultdict

from a2a.helpers import new_data_part, new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.types import AgentSkill, Message, TaskState

from workshop import agent_card, serve_agent


class Kitchen(AgentExecutor):
    def __init__(self) -> None:
        self.served: dict[str, list[str]] = defaultdict(list)

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        order = context.get_user_input().strip().lower()
        if context.current_task:  # the answer to our question
            order = f"{order} tea"
        elif order == "hello":
            return await event_queue.enqueue_event(new_text_message("Hello! What will it be?"))
        else:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(event_queue, context.task_id, context.context_id)

        def say(text: str) -> Message:
            return task.new_agent_message([new_text_part(text)])

        await task.start_work()
        if order == "tea":
            await task.requires_input(say("Green or black?"))
        elif order == "open?":
            await task.complete(say("Yes, until ten."))
        elif order == "bill":
            await task.add_artifact([new_data_part({"served": self.served[context.context_id]})])
            await task.complete()
        elif order in ("toast", "stew", "green tea", "black tea"):
            await task.update_status(TaskState.TASK_STATE_WORKING, say("Heating"))
            await asyncio.sleep(3600 if order == "stew" else 0.1)
            await task.update_status(TaskState.TASK_STATE_WORKING, say("Serving"))
            self.served[context.context_id].append(order)
            await task.add_artifact([new_text_part(f"One {order}")])
            await task.complete()
        else:
            await task.failed(say(f"We have no {order}."))

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


if __name__ == "__main__":
    skill = AgentSkill(id="cook", name="Cook", description="Toast, stew or tea.", tags=["food"])
    serve_agent(agent_card("kitchen", "Takes orders.", [skill]), Kitchen)
