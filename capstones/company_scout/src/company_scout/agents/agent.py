"""An agent (a name and some skills), and the A2A executor that runs its skills.

A data part {"skill": …, "argument": …} calls that skill. Text goes to the agent's first skill.
"""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from a2a.helpers import get_data_parts, get_message_text
from a2a.server.agent_execution import RequestContext
from a2a.server.events import EventQueue
from a2a.types import AgentSkill, Message, Role, TaskState
from starlette.types import ASGIApp

from company_scout.agents import status
from company_scout.agents.registry import SKILL_CALLS, conversation
from company_scout.agents.span_names import name_this_server
from company_scout.replies import Reply, as_part
from workshop.a2a import TaskExecutor, agent_app, agent_card, status_message
from workshop.app import protected
from workshop.errors import WorkshopError, describe

logger = logging.getLogger(__name__)


class Question(Exception):
    """The agent cannot go on until the user says more."""


class Refusal(Exception):
    """The agent will not do this."""


@dataclass(frozen=True)
class Skill:
    id: str
    description: str
    run: Callable[[Any], Awaitable[Reply]]
    tags: Sequence[str] = ("internal",)
    """The words that route a request here, and the special tags that routing.py explains."""


@dataclass(frozen=True)
class Agent:
    name: str
    description: str
    skills: Sequence[Skill]

    def app(self, url: str) -> ASGIApp:
        skills = [
            AgentSkill(id=skill.id, name=skill.id, description=skill.description, tags=skill.tags)
            for skill in self.skills
        ]
        card = agent_card(self.name, self.description, skills)
        card.default_input_modes.append("application/json")
        card.default_output_modes.append("application/json")
        card.capabilities.extensions.add(uri=SKILL_CALLS, description="Takes {skill, argument}.")
        return protected(agent_app(card, _SkillExecutor(self), url), token=None)


class _SkillExecutor(TaskExecutor):
    def __init__(self, agent: Agent) -> None:
        self.agent, self.redis = agent, status.redis_client()

    async def execute(self, context: RequestContext, event_queue: EventQueue) -> None:
        task = await self.open_task(context, event_queue)
        name_this_server(self.agent.name)
        conversation.set(task.context_id)

        async def over_a2a(line: str) -> None:
            await task.update_status(TaskState.TASK_STATE_WORKING, status_message(task, line))

        try:
            async with status.publishing(task.context_id, self.redis, over_a2a):
                skill, argument = self._skill_call(context)
                reply = await skill.run(argument)
        except Question as question:
            await task.requires_input(status_message(task, str(question)))
        except Refusal as refusal:
            await task.reject(status_message(task, str(refusal)))
        except Exception as error:
            if not isinstance(error, WorkshopError):
                logger.exception("The task failed")
            await task.failed(status_message(task, describe(error)))
        else:
            as_data = bool(context.message and get_data_parts(context.message.parts))
            await task.add_artifact([as_part(reply, as_data)], name="reply")
            await task.complete()

    def _skill_call(self, context: RequestContext) -> tuple[Skill, Any]:
        """When the user answers our question, the skill also gets their earlier lines, newest first."""
        skill, argument = self._read(context.message or Message())
        if not isinstance(argument, str):
            return skill, argument
        history = context.current_task.history if context.current_task else []
        earlier = [str(self._read(one)[1]) for one in history if one.role == Role.ROLE_USER]
        return skill, "\n".join(list(dict.fromkeys([argument, *reversed(earlier)]))[:3])

    def _read(self, message: Message) -> tuple[Skill, Any]:
        skills = {skill.id: skill for skill in self.agent.skills}
        match get_data_parts(message.parts):
            case [{"skill": str(name), "argument": argument}] if name in skills:
                return skills[name], argument.strip() if isinstance(argument, str) else argument
            case [_, *_]:
                raise Refusal(f"A data part needs an argument, and a skill from {list(skills)}.")
        return self.agent.skills[0], get_message_text(message).strip()
