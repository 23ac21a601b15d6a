"""A hand-built A2A executor for the unchanged math agent: python executor.py --port 8768"""

from a2a.helpers import new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor, RequestContext
from a2a.server.events import EventQueue
from a2a.server.tasks import TaskUpdater
from langchain_core.runnables import Runnable

from workshop import load_script, script, serve_agent


class Executor(AgentExecutor):
    def __init__(self, agent: Runnable) -> None:
        self.agent = agent

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Called for each message: open a task, run the agent, and deliver its answer."""
        await event_queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        # BEGIN SOLUTION
        await task.start_work()
        try:
            result = await self.agent.ainvoke({"messages": [("user", context.get_user_input())]})
        except Exception as error:
            print(error)  # to the server's log, and not to the client
            await task.failed(task.new_agent_message([new_text_part("I could not work that out.")]))
            return
        await task.add_artifact([new_text_part(result["messages"][-1].text)], name="answer")
        await task.complete()
        # END SOLUTION

    async def cancel(self, context: RequestContext, event_queue: EventQueue) -> None:
        """Called when the client gives up. The SDK stops `execute` for us."""
        await TaskUpdater(event_queue, context.task_id, context.context_id).cancel()


if __name__ == "__main__":
    math_agent = load_script(script("06_a2a/math_agent.py"))

    async def build_executor() -> Executor:
        return Executor(await math_agent.build_agent())

    serve_agent(math_agent.CARD, build_executor)
