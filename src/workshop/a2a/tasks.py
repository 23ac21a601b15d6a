"""The base class of A2A executors: creating a task, and cancelling it."""

from a2a.helpers import new_task, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.types import Message, TaskState

FAILED = "The agent failed. Its log has the reason."
"""All that a caller is told of an error, whose own text may hold a key, a path or a host."""


class TaskExecutor(AgentExecutor):
    async def open_task(self, context: RequestContext, event_queue: EventQueue) -> TaskUpdater:
        """Announces the task, unless this message answers a question that it asked."""
        task = _updater(context, event_queue)
        if context.current_task is None:
            history = [context.message] if context.message else []
            submitted = TaskState.TASK_STATE_SUBMITTED
            await event_queue.enqueue_event(
                new_task(task.task_id, task.context_id, submitted, history=history)
            )
        return task

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        await _updater(context, event_queue).cancel()


def status_message(task: TaskUpdater, text: str) -> Message:
    return task.new_agent_message([new_text_part(text)])


def _updater(context: RequestContext, event_queue: EventQueue) -> TaskUpdater:
    return TaskUpdater(event_queue, str(context.task_id), str(context.context_id))
