"""The form that each message is read into, and what the desk does with each kind of request."""

import re
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from support_desk.database import Row
from support_desk.reading import Call, Chat, HandOver, Step
from support_desk.shop.data import dollars

MAX_ORDERS = 30
"""The model sees the latest orders only. An older one can still be named by its number."""

INTENTS = {
    "question": "wants to know about one order: where it is, when it came, its price, "
    "or whether it could be refunded",
    "refund": "asks us to give money back for an order, or says yes to that",
    "list": "wants to know what they have bought",
    "policy": "asks about our rules for returns and refunds, and names no order",
    "remember": "asks us to remember or note a fact",
    "recall": "asks what we remember about them",
    "other": "greetings, thanks, and anything else",
}

# Each example is here for a mistake that a small model made without it.
EXAMPLES = """Orders: mirror, horn, seat cover
Message: The hooter is useless, I want my money back
{"requests":[{"intent":"refund","order":"horn"}]}
Message: Refund order 7408.
{"requests":[{"intent":"refund","order":"7408"}]}
Message: Would I be able to get a refund on 73, or is it too late?
{"requests":[{"intent":"question","order":"73"}]}
Message: Cover is torn. Could you knock twelve dollars off?
{"requests":[{"intent":"refund","order":"seat cover","dollars":12}]}
Message: Give me a refund for the trailer
{"requests":[{"intent":"refund","order":"unknown"}]}
Message: No refund needed for the horn, I only wonder where you left it
{"requests":[{"intent":"question","order":"horn"}]}
Message: refund 71, and can I have half of the horn's price
{"requests":[{"intent":"refund","order":"71"},{"intent":"refund","order":"horn","percent":50}]}
Message: I think I deserve something off the mirror
{"requests":[{"intent":"refund","order":"mirror","dollars":0}]}
Message: How do returns work with you?
{"requests":[{"intent":"policy"}]}
Message: I got $4 for the mirror before. Now pay me what remains.
{"requests":[{"intent":"refund","order":"mirror"}]}
Message: I'd like to return the horn. Sorry, not the horn, I mean the mirror.
{"requests":[{"intent":"refund","order":"mirror"}]}
Message: No complaints about the horn. Please remember that I am left-handed
{"requests":[{"intent":"remember","fact":"I am left-handed"}]}
Message: Can you jot down that my gate is blue?
{"requests":[{"intent":"remember","fact":"My gate is blue"}]}
Message: Have you got anything on file about me?
{"requests":[{"intent":"recall"}]}
Message: Hello there. Do you sell cheese?
{"requests":[{"intent":"other"}]}
Earlier in this chat:
Customer: Pay me back please
Front desk: Which order do you mean?
Message: the cover
{"requests":[{"intent":"refund","order":"seat cover"}]}
Earlier in this chat:
Customer: Is the horn returnable?
Front desk: Up to $9.00 can be refunded.
Message: yes go ahead
{"requests":[{"intent":"refund","order":"horn"}]}
Earlier in this chat:
Customer: $3 back on the horn
Front desk: Refunded $3.00 on order 72.
Message: Got the money, much obliged
{"requests":[{"intent":"other"}]}"""

NO_ORDERS = "You have no orders."
HELP = (
    "I can tell you about your orders, give our refund policy, ask staff for a refund, or "
    "remember something for you. I cannot help with anything else."
)


def orders_of(chat: Chat) -> list[Row]:
    sql = "SELECT * FROM orders WHERE customer = :customer ORDER BY id DESC LIMIT :limit"
    return chat.db.run(sql, customer=chat.customer, limit=MAX_ORDERS)[::-1]


def intents(chat: Chat) -> dict[str, str]:
    """Any other member of the team is an intent too, under its name and description."""
    others = {name: text for name, text in chat.team.items() if name not in ("orders", "refunds")}
    return INTENTS | others


def schema(chat: Chat) -> type[BaseModel]:
    # An order is one of the customer's items, or a number from the chat, so none can be made up.
    numbers = re.findall(r"(?<![$\d.])\d{4,9}(?!\d)", f"{chat.earlier} {chat.message}")
    orders = dict.fromkeys([*(row["item"] for row in orders_of(chat)), *numbers, "unknown"])
    request: Any = create_model(
        "Request",
        intent=(Literal[tuple(intents(chat))], ...),
        order=(Literal[tuple(orders)], "unknown"),
        dollars=(float | None, None),
        percent=(float | None, None),
        fact=(str | None, None),
    )
    return create_model("Reading", requests=(list[request], Field(min_length=1, max_length=4)))


def prompt(chat: Chat) -> list[tuple[str, str]]:
    """What never changes comes first, so that a model server can cache it."""
    rules = [
        "Read a bike shop customer's message into JSON. The intent is one of these.",
        *(f"{name}: {meaning}" for name, meaning in intents(chat).items()),
        'The order is the number that they give, or else one of their items, or else "unknown". '
        "Give dollars or percent only if they ask for that amount; dollars is 0 if they want a part "
        "but do not say how much. "
        "Read only the last message: earlier requests have been dealt with.",
        "",
        "Examples.",
        EXAMPLES,
    ]
    items = ", ".join(row["item"] for row in orders_of(chat))
    given = [f"Orders: {items}", chat.earlier, f"Message: {chat.message}"]
    return [("system", "\n".join(rules)), ("user", "\n".join(filter(None, given)))]


def steps(reading: Any, chat: Chat) -> list[Step]:
    requests = [request for request in reading.requests if request.intent != "other"]
    return [step_for(request, chat) for request in requests] or [HELP]


def step_for(request: Any, chat: Chat) -> Step:
    match request.intent:
        case "question" | "refund":
            return about_an_order(request, orders_of(chat))
        case "list":
            return "\n".join(map(order_line, orders_of(chat))) or NO_ORDERS
        case "policy":
            return Call("ask_refunds", {"task": "Show the refund policy."})
        case "remember":
            return Call("remember", {"fact": request.fact or chat.message})
        case "recall":
            return "\n".join(["You told me:", *chat.facts] if chat.facts else ["I have no notes."])
    return HandOver(request.intent)


def about_an_order(request: Any, orders: list[Row]) -> Step:
    named = [row for row in orders if request.order in (row["item"], str(row["id"]))]
    if len(named) != 1 and not request.order.isdecimal():
        choices = [f"Order {row['id']}: {row['item']}" for row in named or orders]
        return "\n".join(["Which order do you mean?", *choices]) if choices else NO_ORDERS
    number = named[0]["id"] if named else request.order
    # A question goes to the specialist that can only read, so it cannot end in a refund.
    if request.intent == "question":
        return Call("ask_orders", {"task": f"Track order {number}."})
    if request.dollars == 0:
        return f"How much would you like back on order {number}?"
    if request.dollars is not None:
        return Call("ask_refunds", {"task": f"Refund ${request.dollars:.2f} on order {number}."})
    if request.percent not in (None, 100):
        if not named:  # too old to be in view, so its price is not known here
            return f"How many dollars is that, on order {number}?"
        share = dollars(round(named[0]["total"] * request.percent / 100))
        return Call("ask_refunds", {"task": f"Refund {share} on order {number}."})
    return Call("ask_refunds", {"task": f"Refund order {number}."})


def order_line(row: Row) -> str:
    refunded = f", {dollars(row['refunded'])} refunded" if row["refunded"] else ""
    return f"Order {row['id']}: {row['item']}, {dollars(row['total'])}{refunded}"
