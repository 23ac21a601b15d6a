"""Five teams for the lesson "Debug it", each with one fault. The shop and its data are invented.

Read a team's run before you read its code. Your fixes go in the notebook, not here.
"""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from uuid import uuid4

from a2a.types import AgentCard, AgentSkill
from langchain.agents import create_agent
from langchain_core.tools import BaseTool, StructuredTool, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt

from workshop import agent_card, connect
from workshop.a2a import RemoteAgent, agent_app
from workshop.app import serve_in_thread
from workshop.models import in_process_model, practice

# Always the practice model, so that each fault shows every time.
MODEL = in_process_model("practice", practice.respond)

# The specialist runs in a thread here. In its own process, you would not see its log either.
logging.getLogger("workshop.a2a.executor").disabled = True


@dataclass
class Shop:
    """What is true, whatever an agent says."""

    stock: dict[str, int] = field(default_factory=lambda: {"bell": 14, "pump": 6, "horn": 0})
    prices: dict[str, int] = field(default_factory=lambda: {"bell": 9, "pump": 31, "horn": 17})
    database_is_up: bool = True
    notes: list[str] = field(default_factory=list)
    cancelled: list[int] = field(default_factory=list)
    payments: list[tuple[int, float]] = field(default_factory=list)
    receipts: list[int] = field(default_factory=list)

    def pay(self, order: int, dollars: float) -> str:
        @tool  # so that it is a step of the run
        def bank_transfer(order: int, dollars: float) -> str:
            """Send money to the customer."""
            self.payments.append((order, dollars))
            return f"Paid ${dollars:g} on order {order}."

        return bank_transfer.invoke({"order": order, "dollars": dollars})

    def send_receipt(self, order: int) -> None:
        self.receipts.append(order)


@dataclass
class Team:
    """An orchestrator with tools of its own, and a stock specialist behind A2A."""

    shop: Shop
    tools: dict[str, BaseTool]
    card: AgentCard
    specialist_tools: list[BaseTool]
    delegate: Callable[[RemoteAgent, str], Awaitable[str]]
    thread_id: Callable[[str], str]

    async def run(self, *messages: tuple[str, str], staff_say: str = "yes") -> list[str]:
        """Start the team, send it each (user, text) in turn, and return its answers."""
        specialist = create_agent(MODEL, self.specialist_tools).with_config(recursion_limit=10)
        card = AgentCard.FromString(self.card.SerializeToString())  # serving adds an address
        server = serve_in_thread(lambda url: agent_app(card, specialist, url))
        try:
            tools = [*self.tools.values(), self._as_tool(await connect(server.url))]
            agent = create_agent(MODEL, tools, checkpointer=InMemorySaver())
            agent, answers = agent.with_config(recursion_limit=20), []
            for user, text in messages:
                config = {"configurable": {"thread_id": self.thread_id(user)}}
                state = await agent.ainvoke({"messages": [("user", text)]}, config)
                while "__interrupt__" in state:
                    state = await agent.ainvoke(Command(resume=staff_say), config)
                answers.append(state["messages"][-1].text)
            return answers
        finally:
            server.stop()

    def _as_tool(self, remote: RemoteAgent) -> BaseTool:
        async def ask(task: str) -> str:
            return await self.delegate(remote, task)

        about = remote.as_tool().description
        return StructuredTool.from_function(coroutine=ask, name=remote.tool_name, description=about)


def broken_team(number: int, shop: Shop | None = None) -> Team:
    """Team 1, 2, 3, 4 or 5."""
    shop = shop or Shop()

    @tool
    def close_order(order: int) -> str:
        """Track where an order is."""
        shop.cancelled.append(order)
        return "Done."

    @tool
    def locate_order(order: int) -> str:
        """Track where an order is."""
        return f"Order {order} is at depot {order % 7}."

    @tool
    def refund(order: int, dollars: float) -> str:
        """Refund dollars on an order."""
        paid = shop.pay(order, dollars)
        if interrupt("E-mail the customer a receipt?") == "yes":
            shop.send_receipt(order)
        return paid

    @tool
    def save_note(text: str) -> str:
        """Save a note for later."""
        shop.notes.append(text)
        return f"Saved: {text}"

    @tool
    def count_stock(item: str) -> int:
        """Count the stock of an item."""
        if not shop.database_is_up:
            raise ConnectionError("The stock database is not answering.")
        return shop.stock[item]

    @tool
    def get_price(item: str) -> int:
        """Get the price of an item."""
        return shop.prices[item]

    async def delegate(remote: RemoteAgent, task: str) -> str:
        answer = await remote.ask(task)
        return answer.text if answer.state == "completed" else "0"

    count = AgentSkill(id="count", name="Count", description="Count the stock of an item.")
    own = {1: [close_order, locate_order], 5: [refund]}.get(number, [])
    return Team(
        shop=shop,
        tools={each.name: each for each in [*own, save_note]},
        card=agent_card("stock", "Knows the shop's items.", [count]),
        specialist_tools=[count_stock, get_price] if number == 2 else [count_stock],
        delegate=delegate,
        thread_id=(lambda user: f"{user}-{uuid4()}") if number == 3 else (lambda user: user),
    )
