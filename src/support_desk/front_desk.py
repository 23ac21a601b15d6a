"""The orchestrator: it reads the customer's message, delegates, and passes on the results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NotRequired

from langchain.agents import create_agent
from langchain.agents.middleware import (
    AgentMiddleware,
    AgentState,
    ExtendedModelResponse,
    ModelResponse,
    dynamic_prompt,
)
from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool
from langgraph.types import Command

from support_desk import inbox, tracing
from support_desk.memory import recall_facts, remember_tool
from support_desk.middleware import Customer, model_span, standard_middleware
from support_desk.reading import Call, Chat, Form, HandOver, Step, read
from support_desk.resources import Resources
from support_desk.shop import team

SERVICE = "front-desk"


@dataclass(frozen=True)
class Toolset:
    """What one member of the team gives the front desk."""

    name: str
    description: str
    tools: list[BaseTool]
    route: list[tuple[str, str]]
    """For the diagram: each hop's protocol and service."""


class PlanState(AgentState):
    plan: NotRequired[dict]
    """{"say": sentences for the customer, "members": those that the model is to work with}"""


class ReadFirst(AgentMiddleware):
    """Puts the form in front of the agent's loop.

    The calls that follow from the form take the place of the model's first reply, and their results
    that of its last. The loop's own model call runs only after a `HandOver`, or if the model could
    not fill the form.
    """

    state_schema = PlanState

    def __init__(self, desk: Resources, form: Form | None, toolsets: Sequence[Toolset]) -> None:
        self.desk, self.form, self.toolsets = desk, form, toolsets

    async def awrap_model_call(self, request: Any, handler: Any) -> Any:
        customer, plan = request.runtime.context, request.state.get("plan")
        if request.messages[-1].type != "human":
            asked = inbox.get_turn(self.desk.db, customer.turn).get("question")
            if asked or plan and not plan["members"]:
                return _answer(request.messages, plan["say"] if plan else [])
            return await handler(self._limited_to(plan["members"], request) if plan else request)
        if (steps := await self._steps(request.messages, customer)) is None:
            return await handler(request)
        plan = {
            "say": [step for step in steps if isinstance(step, str)],
            "members": [step.member for step in steps if isinstance(step, HandOver)],
        }
        if calls := [step for step in steps if isinstance(step, Call)]:
            response = ModelResponse([_as_reply(calls)])
        elif plan["members"]:
            response = await handler(self._limited_to(plan["members"], request))
        else:
            response = ModelResponse([_answer([], plan["say"])])
        return ExtendedModelResponse(response, Command(update={"plan": plan}))

    async def _steps(self, messages: list, customer: Customer) -> Sequence[Step] | None:
        *earlier, message = [message.text for message in messages]
        if customer.question:
            return [Call(f"ask_{customer.question['agent']}", {"task": message})]
        if self.form is None:
            return None
        facts = await recall_facts(self.desk.store, customer.id)
        members = {toolset.name: toolset.description for toolset in self.toolsets}
        chat = Chat(self.desk.db, customer.id, message, "".join(earlier), facts, members)
        async with model_span(self.desk.tracer, SERVICE, message):
            reply, reading = await read(self.desk.model, self.form, chat)
            tracing.set_reply(reply, otherwise="It did not fill the form.")
        return None if reading is None else self.form.steps(reading, chat)

    def _limited_to(self, members: list[str], request: Any) -> Any:
        tools = [tool for each in self.toolsets if each.name in members for tool in each.tools]
        return request.override(tools=tools)


def _as_reply(calls: list[Call]) -> AIMessage:
    different = [call for n, call in enumerate(calls) if call not in calls[:n]]
    numbered = [
        {"name": c.tool, "args": c.args, "id": f"step_{n}"} for n, c in enumerate(different)
    ]
    return AIMessage("", tool_calls=numbered)


def _answer(messages: list, sentences: list[str]) -> AIMessage:
    results = [m.text.removeprefix("Error: ") for m in messages if m.type == "tool"]
    return AIMessage("\n".join(dict.fromkeys([*results, *sentences])))


@dynamic_prompt
async def prompt_with_memory(request: Any) -> str:
    facts = await recall_facts(request.runtime.store, request.runtime.context.id)
    lines = [team.FRONT_DESK_PROMPT]
    if facts:
        lines.append(f"You remember of this customer: {facts}")
    if request.messages[-1].type == "tool":
        lines.append(team.AFTER_A_RESULT)
    return "\n".join(lines)


def build_front_desk(desk: Resources, toolsets: Sequence[Toolset], form: Form | None) -> Any:
    return create_agent(
        desk.model,
        [*(tool for toolset in toolsets for tool in toolset.tools), remember_tool(desk.db)],
        middleware=[
            ReadFirst(desk, form, toolsets),
            prompt_with_memory,
            *standard_middleware(desk.tracer, SERVICE),
        ],
        context_schema=Customer,
        checkpointer=desk.checkpointer,
        store=desk.store,
    ).with_config(recursion_limit=40)
