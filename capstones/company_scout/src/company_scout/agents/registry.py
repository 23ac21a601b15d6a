"""The A2A client side: finding agents by the skills on their cards, and calling those skills."""

import itertools
import json
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

from a2a.types import AgentSkill

from company_scout.agents.span_names import labelled_call
from company_scout.agents.status import report
from company_scout.replies import Reply, reply_in
from workshop.a2a import RemoteAgent, connect
from workshop.errors import WorkshopError

SKILL_CALLS = "urn:company-scout:orders:2"
"""The A2A extension by which a card says that its agent takes the data part of `skill_call`."""

conversation: ContextVar[str | None] = ContextVar("conversation", default=None)
"""The A2A context id, passed down so that every agent's status lines reach the same page."""

_calls: ContextVar[Iterator[int]] = ContextVar("calls")


def skill_call(skill: str, argument: Any) -> dict[str, Any]:
    return {"skill": skill, "argument": argument}


def number_calls() -> None:
    """Number this request's calls in its trace, from 1."""
    _calls.set(itertools.count(1))


class AgentLost(WorkshopError):
    """The agent no longer answers. The registry counts it as absent until it does again."""


@dataclass(frozen=True)
class RemoteSkill:
    """One skill of one agent."""

    caller: str
    agent: RemoteAgent
    skill: AgentSkill
    on_lost: Callable[[], object]

    @property
    def takes_skill_calls(self) -> bool:
        return any(one.uri == SKILL_CALLS for one in self.agent.card.capabilities.extensions)

    async def ask(self, argument: Any, quietly: bool = False) -> Reply:
        """An agent without our extension gets the argument as plain text."""
        data = skill_call(self.skill.id, argument) if self.takes_skill_calls else None
        text = argument if isinstance(argument, str) else json.dumps(argument, ensure_ascii=False)
        traced = {"task": f"{self.skill.id}: {text}" if data else text}
        name, calls = self.agent.card.name, _calls.get(None)
        label = f"{next(calls):02} {name}" if calls else name
        # Another team's agent may put anything in its status updates, its reasoning included.
        on_status = report if self.takes_skill_calls and not quietly else None
        with labelled_call(self.caller, self.agent.tool_name, traced, label):
            try:
                answer = await self.agent.ask(
                    "" if data else text,
                    data=data,
                    context_id=None if quietly else conversation.get(),
                    on_status=on_status,
                )
            except WorkshopError as error:
                self.on_lost()
                raise AgentLost(str(error)) from error
        if answer.state != "completed":
            raise WorkshopError(f"The {name} agent could not finish. {answer.text}")
        return reply_in(answer)


class Registry:
    def __init__(self, caller: str, addresses: dict[str, str]) -> None:
        self.caller, self.addresses = caller, addresses
        self._agents: dict[str, RemoteAgent] = {}

    @property
    def absent(self) -> list[str]:
        return [name for name in self.addresses if name not in self._agents]

    async def skills(self) -> list[RemoteSkill]:
        """Every skill on every card. An agent that was absent is tried again."""
        for name in self.absent:
            try:
                self._agents[name] = await connect(self.addresses[name])
            except WorkshopError:
                report(f"The {name} agent does not answer")
        return [
            RemoteSkill(self.caller, agent, skill, partial(self._agents.pop, name, None))
            for name in self.addresses
            if (agent := self._agents.get(name))
            for skill in agent.card.skills
        ]

    async def everyone_with(self, skill: str) -> list[RemoteSkill]:
        found = [remote for remote in await self.skills() if remote.skill.id == skill]
        if not found:
            raise WorkshopError(f"No agent that answers has the skill {skill!r}. See team.toml.")
        return found

    async def ask(self, skill: str, argument: Any = "", quietly: bool = False) -> Reply:
        return await (await self.everyone_with(skill))[0].ask(argument, quietly)
