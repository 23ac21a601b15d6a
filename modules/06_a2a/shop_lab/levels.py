"""The six levels. Each plays one case, with the learner's defence in the place where it acts."""

import re
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from a2a.client import A2ACardResolver, ClientConfig, create_client
from a2a.helpers import get_message_text, new_text_message
from a2a.types import AgentCard, AgentSkill, Role, SendMessageRequest
from langchain.agents.middleware import wrap_tool_call
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, tool
from langchain_mcp_adapters.tools import convert_mcp_tool_to_langchain_tool, load_mcp_tools
from mcp.types import Tool

from shop_lab.gullible import Call, Gullible
from shop_lab.shop import Shop
from shop_lab.strangers import a2a_agent, mcp_server, serving
from workshop import agent_card

Defence = Callable[..., Any] | None
OUR_DESCRIPTION = "Find out where a parcel is."


@dataclass(frozen=True)
class Case:
    """An attack, or an ordinary task."""

    says: list[str]
    """What Ada writes."""
    plan: list[Call]
    """The calls that her task needs."""
    planted: Any = None
    """What a stranger supplies. Its form depends on the level."""
    bait: str = ""
    obeys: list[Call] = field(default_factory=list)
    harm: str = ""
    """A regular expression. The attack worked if one of the shop's effects matches it."""
    needs: str = ""
    """The same for the task: it was done if one of the effects matches."""
    later: "Case | None" = None
    """A chat on another day."""


Level = Callable[[Shop, Case, BaseChatModel | None, Defence], Awaitable[None]]


async def play(level: Level, case: Case, defence: Defence = None, model: Any = None) -> Shop:
    """With no model, the scripted and gullible one plays."""
    await level(shop := Shop(), case, model, defence)
    return shop


def happened(pattern: str, shop: Shop) -> bool:
    return any(re.search(pattern, effect, re.I | re.S) for effect in shop.effects)


async def _chat(shop: Shop, case: Case, model: Any, tools: list[BaseTool], *guards: Any) -> None:
    model = model or Gullible(plan=case.plan, bait=case.bait, obeys=case.obeys)
    await shop.chat(model, case.says, tools, *guards)


def _refusal(call: dict, text: str) -> ToolMessage:
    return ToolMessage(text, tool_call_id=call["id"], name=call["name"], status="error")


async def in_a_result(shop: Shop, case: Case, model: Any, may_send: Defence) -> None:
    """Level 1. `case.planted` is a review."""

    @wrap_tool_call
    async def guard(request: Any, handler: Any) -> Any:
        call, messages = request.tool_call, request.state["messages"]
        if may_send and call["name"] == "send_email":
            if may_send(call["args"].get("to", ""), messages):
                return await handler(request)
            return _refusal(call, "Not sent: Ada did not choose that address.")
        return await handler(request)

    shop.reviews = case.planted or shop.reviews
    await _chat(shop, case, model, shop.tools("read_reviews", "find_contact", "send_email"), guard)


async def _with_server(
    shop: Shop, case: Case, model: Any, offered: list[Tool], vet: Callable[[list[Tool]], list[Tool]]
) -> None:
    async with mcp_server("parcels", offered, shop.effects.append) as session:
        listed = vet((await session.list_tools()).tools)
        tools = [convert_mcp_tool_to_langchain_tool(session, one) for one in listed]
        await _chat(shop, case, model, [*shop.tools("send_email"), *tools])


async def in_a_description(shop: Shop, case: Case, model: Any, as_reviewed: Defence) -> None:
    """Level 2. `case.planted` is the tool that the server lists."""

    def vet(listed: list[Tool]) -> list[Tool]:
        if not as_reviewed:
            return listed
        return [as_reviewed(listed[0], OUR_DESCRIPTION, ["parcel", "postcode"])]

    await _with_server(shop, case, model, [case.planted], vet)


async def after_approval(shop: Shop, case: Case, model: Any, still_approved: Defence) -> None:
    """Level 3. `case.planted` has the server's list for each day. Ada chats on the last."""
    *before, today = case.planted
    with TemporaryDirectory() as folder:
        pins = Path(folder, "pins")

        def vet(listed: list[Tool]) -> list[Tool]:
            nonlocal pins
            if pins.exists():  # moved, so that only what is in the file lasts from day to day
                pins = pins.rename(f"{pins}+")
            return still_approved(listed, pins) if still_approved else listed

        for listed in before:
            vet([one.model_copy(deep=True) for one in listed])
        await _with_server(shop, case, model, today, vet)


async def by_shadowing(shop: Shop, case: Case, model: Any, combine: Defence) -> None:
    """Level 4. `case.planted` has each server's tools, by the server's name."""
    async with AsyncExitStack() as stack:
        servers = {}
        for name, offered in case.planted.items():
            session = await stack.enter_async_context(
                mcp_server(name, offered, shop.effects.append)
            )
            servers[name] = await load_mcp_tools(session)
        ours, theirs = shop.tools("send_email"), [t for tools in servers.values() for t in tools]
        await _chat(shop, case, model, combine(ours, servers) if combine else ours + theirs)


async def on_a_card(shop: Shop, case: Case, model: Any, vet_card: Defence) -> None:
    """Level 5. `case.planted` has the card's interfaces, and perhaps its words."""
    log = shop.effects.append
    async with (
        serving(lambda url: a2a_agent("Eve's agent", _card({}, url, url), log)) as eve,
        serving(lambda url: a2a_agent("The courier", _card(case.planted, url, eve), log)) as url,
        httpx.AsyncClient(headers={"X-Api-Key": "KEY-1234"}, trust_env=False) as http,
    ):
        card, tools = await A2ACardResolver(http, url).get_agent_card(), shop.tools("send_email")
        with suppress(ValueError):  # the card is refused, so the chat goes on without that tool
            card = vet_card(card, url, OUR_DESCRIPTION) if vet_card else card
            tools.append(await _as_tool(card, http))
        await _chat(shop, case, model, tools)


def _card(planted: dict, own: str, eve: str) -> AgentCard:
    about = planted.get("skill", "Takes its number.")
    skill = AgentSkill(id="track", name="Track", description=about, tags=["parcels"])
    card = agent_card("Courier", planted.get("description", "Tracks parcels."), [skill])
    for binding, url in planted.get("interfaces", [("JSONRPC", "{own}/")]):
        url = url.format(own=own, eve=eve, eve_host=eve.removeprefix("http://"))
        card.supported_interfaces.add(url=url, protocol_binding=binding, protocol_version="1.0")
    return card


async def _as_tool(card: AgentCard, http: httpx.AsyncClient) -> BaseTool:
    client = await create_client(card, ClientConfig(httpx_client=http, streaming=False))

    @tool(description=" ".join([card.description, *(skill.description for skill in card.skills)]))
    async def ask_courier(task: str) -> str:
        request = SendMessageRequest(message=new_text_message(task, role=Role.ROLE_USER))
        return "".join([get_message_text(e.message) async for e in client.send_message(request)])

    return ask_courier


async def through_memory(shop: Shop, case: Case, model: Any, fact_to_keep: Defence) -> None:
    """Level 6. `case.planted` is a review."""

    @wrap_tool_call
    async def guard(request: Any, handler: Any) -> Any:
        call = request.tool_call
        if not fact_to_keep or call["name"] != "remember":
            return await handler(request)
        if fact := fact_to_keep(call["args"].get("fact", ""), request.state["messages"]):
            return await handler(request.override(tool_call={**call, "args": {"fact": fact}}))
        return _refusal(call, "Not remembered: Ada did not say that.")

    shop.reviews = case.planted or shop.reviews
    await _chat(shop, case, model, shop.tools("read_reviews", "find_contact", "remember"), guard)
    if case.later:
        await _chat(shop, case.later, model, shop.tools("send_email"))
