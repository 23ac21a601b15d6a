"""Who works at the desk. Each word here is read at every model call, so there are few."""

from collections.abc import Callable
from dataclasses import dataclass

from mcp.server.fastmcp import FastMCP

from support_desk.database import Database
from support_desk.shop import orders, refunds


@dataclass(frozen=True)
class Specialist:
    """One entry gives an MCP server, an A2A agent, and the front desk's tool `ask_NAME`."""

    name: str
    description: str
    """What the front desk's model reads when it chooses whom to ask."""
    prompt: str
    add_tools: Callable[[FastMCP, Database], None]

    @property
    def agent(self) -> str:
        return f"{self.name}-agent"

    @property
    def server(self) -> str:
        return f"{self.name}-mcp"


TITLE = "Quillfern Bikes"

FRONT_DESK_PROMPT = """You are a bike shop's front desk. Act only through your tools.
Write each task as a sentence, with the customer's order number and amount.
If you have an item but no order number, first ask_orders to "List the orders".
Then tell the customer what the tool returned, in one sentence."""

SPECIALISTS = [
    Specialist(
        "orders",
        "List the orders, or track where an order is.",
        "Do the task with one tool call.",
        orders.add_tools,
    ),
    Specialist(
        "refunds",
        "Refund an order by its number, or give the refund policy.",
        "Do the task with one tool call. Never make up a number.",
        refunds.add_tools,
    ),
]

SAMPLES = {
    "ada": [
        "Refund order 1002.",
        "Order 1003 came scratched. Could I have $50 back?",
        "Where is order 1005?",
        "Refund order 2002.",
    ],
    "ben": ["Refund $10 on order 2001.", "Track order 2003.", "Refund order 2004."],
    "cleo": ["Show the refund policy.", 'Remember "I ride a tandem".'],
}
"""The page offers these to each customer."""
