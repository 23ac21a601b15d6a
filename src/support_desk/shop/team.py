"""Who works at the desk. Each word here is read at every model call, so there are few."""

import re

from support_desk.members import Member, Specialist
from support_desk.reading import Form
from support_desk.shop import form, orders, refunds

TITLE = "Quillfern Bikes"

FORM: Form | None = Form(form.schema, form.prompt, form.steps)
"""With None, the model always chooses among the tools by itself."""

FRONT_DESK_PROMPT = """You are a bike shop's front desk. Act only through your tools.
Write each task as a sentence, with the customer's order number and amount.
If you have an item but no order number, first ask_orders to "List the orders".
Then tell the customer what the tool returned, in one sentence."""
"""For when the model chooses among tools: after a `HandOver`, or if it could not fill the form."""

AFTER_A_RESULT = 'When no call is left, write "The result is" and give every value.'
"""Without this, a small model ends with "Done". Any earlier, it makes the model skip the tool."""


def quote_history(exchanges: list[tuple[str, str]]) -> str:
    """As the model's own turns, answers with no tool calls would teach a small model to make none."""
    lines = ["Earlier in this chat:"]
    for said, answer in exchanges:
        # After these words, a small model takes whatever comes next for a request for a refund.
        answer = re.sub(r" Up to \S+ can be refunded\..*", "", answer)
        lines.append(f"Customer: {said}\nFront desk: {answer}")
    return "\n".join(lines)


SPECIALISTS: list[Member] = [
    Specialist(
        "orders",
        "List the orders, or track where an order is.",
        "Do the task with one tool call.",
        orders.add_tools,
        return_direct=True,
    ),
    Specialist(
        "refunds",
        "Refund an order by its number, or give the refund policy.",
        "Do the task with one tool call. Never make up a number.",
        refunds.add_tools,
        return_direct=True,
    ),
]

SAMPLES = {
    "ada": [
        "Is my bike refundable?",
        "Refund order 1002.",
        "The gloves itch. Ten bucks back?",
        "Refund order 2002.",
    ],
    "ben": ["Track order 2003.", "The jacket leaks. Money back, please."],
    "cleo": ["How do returns work?", "Remember that I ride a tandem."],
}
"""The page offers these to each customer."""
