"""The front desk as an A2A agent, for a customer's own agent to call. It uses the same inbox."""

import asyncio

from a2a.helpers import get_message_text, new_text_part
from a2a.server.agent_execution import RequestContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from a2a.utils.errors import TaskNotCancelableError
from pydantic import ValidationError

from support_desk import inbox
from support_desk.a2a_server import TaskExecutor
from support_desk.database import Database
from support_desk.web import NewMessage


class FrontDeskExecutor(TaskExecutor):
    def __init__(self, db: Database) -> None:
        self.db = db

    async def work_on(self, task: TaskUpdater, context: RequestContext) -> None:
        # A reply to a task is never a decision. It only waits again for the first message's answer.
        first = context.current_task.history[0] if context.current_task else context.message
        assert first
        try:
            sent = NewMessage(id=task.task_id, text=get_message_text(first))
        except ValidationError as error:
            return await task.reject(
                task.new_agent_message([new_text_part(error.errors()[0]["msg"])])
            )
        customer, told = context.call_context.user.user_name, False
        turn_id = inbox.add_turn(self.db, customer, sent.id, sent.text, new_chat=False)
        while turn := inbox.get_turn(self.db, turn_id):
            if turn["done"]:
                await task.add_artifact([new_text_part(turn["answer"])], name="answer")
                await task.add_artifact([new_text_part(turn["receipt"])], name="receipt")
                return await task.complete()
            if turn["waiting"] and not told:
                told, waiting = True, new_text_part("Staff must approve this. Get the task later.")
                await task.requires_auth(task.new_agent_message([waiting]))
            await asyncio.sleep(0.3)
        await task.failed(task.new_agent_message([new_text_part("The conversation was reset.")]))

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        raise TaskNotCancelableError("A message to the desk cannot be taken back.")
