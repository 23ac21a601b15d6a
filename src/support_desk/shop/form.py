"""The form that each message is read into, and what the desk does with each kind of request."""

import re
from fractions import Fraction
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from support_desk.database import Row
from support_desk.reading import Call, Chat, HandOver, Step
from support_desk.shop.data import dollars
from support_desk.shop.examples import example_turns
from support_desk.shop.orders import whereabouts

MAX_ORDERS = 30
"""The model sees the latest orders only. An older one can still be named by its number."""

INTENTS = {
    "refund": "wants money back for an order or to cancel it, however politely or rudely they put "
    "it, or says yes to that",
    "lookup": "only wants information on an order: where it is, when it came, its price, "
    "what has been refunded, or what could be",
    "list": "wants information on all their orders, or to compare them",
    "policy": "wants our general rules for returns and refunds",
    "remember": "wants us to remember, note or save a fact about them",
    "recall": "wants to hear what we remember about them",
    "other": "wants none of these",
}

# A share stays a share, because code is better at arithmetic than a small model is.
AMOUNT = r"^(all|part|\$[0-9]{1,7}(\.[0-9]{1,2})?|[0-9]{1,3}%|[1-9]/[1-9][0-9]?)$"

NO_ORDERS = "You have no orders."
HELP = (
    "I can tell you about your orders, give our refund policy, ask staff for a refund, or "
    "remember something for you. I cannot help with anything else."
)


def orders_of(chat: Chat) -> list[Row]:
    sql = """SELECT * FROM orders JOIN shipments ON order_id = id
    WHERE customer = :customer ORDER BY id DESC LIMIT :limit"""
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
        # No code reads this. A model chooses the intent better after saying it in plain words.
        wants=(str, ...),
        intent=(Literal[tuple(intents(chat))], ...),
        order=(Literal[tuple(orders)], "unknown"),
        amount=(str, Field("all", pattern=AMOUNT)),
        fact=(str | None, None),
    )
    return create_model("Reading", requests=(list[request], Field(min_length=1, max_length=4)))


def prompt(chat: Chat) -> list[tuple[str, str]]:
    """What never changes comes first, so that a model server can cache it."""
    rules = [
        "Read a bike shop customer's last message into JSON, with one request for each thing that "
        "they want now. Say in a few plain words what they want, then give its intent.",
        *(f"{name}: {meaning}" for name, meaning in intents(chat).items()),
        'The order is the number that they give, or else the item that they mean, or else "unknown". '
        'A refund\'s amount is "all", unless they ask for a sum, a percentage, a fraction, '
        'or just "part".',
    ]
    # With its number beside each item too, the model mixes orders up.
    items = [f"{r['item']} (${r['total'] / 100:g}, {r['place']})" for r in orders_of(chat)]
    given = [f"Orders: {', '.join(items)}", chat.earlier, f"Message: {chat.message}"]
    last = "\n".join(["A new customer.", *filter(None, given)])
    return [("system", "\n".join(rules)), *example_turns(), ("user", last)]


def steps(reading: Any, chat: Chat) -> list[Step]:
    requests = [request for request in reading.requests if request.intent != "other"]
    # A model that cannot tell which item is meant sometimes goes down the list of them. So it may
    # work out one item that nobody named, as "the lamp" from "my light", but not several.
    said = f"{chat.earlier} {chat.message}".lower()
    guesses = [r for r in requests if r.intent == "refund" and r.order.lower() not in said]
    if len(guesses) > 1:
        for request in guesses:
            request.order = "unknown"
    return [step_for(request, chat) for request in requests] or [HELP]


def step_for(request: Any, chat: Chat) -> Step:
    match request.intent:
        case "lookup" | "refund":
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
        choices = map(order_line, named or orders)
        return "\n".join(["Which order do you mean?", *choices]) if orders else NO_ORDERS
    number, amount = named[0]["id"] if named else request.order, request.amount
    # A question goes to the specialist that can only read, so it cannot end in a refund.
    if request.intent == "lookup":
        return Call("ask_orders", {"task": f"Track order {number}."})
    if amount in ("all", "100%"):
        return Call("ask_refunds", {"task": f"Refund order {number}."})
    if named and amount[0].isdigit():
        amount = dollars(round(named[0]["total"] * Fraction(amount.replace("%", "/100"))))
    if amount.startswith("$"):
        return Call("ask_refunds", {"task": f"Refund ${float(amount[1:]):.2f} on order {number}."})
    return f"How much would you like back on order {number}?"


def order_line(row: Row) -> str:
    refunded = f", {dollars(row['refunded'])} refunded" if row["refunded"] else ""
    return (
        f"Order {row['id']}: {row['item']}, {dollars(row['total'])}{refunded}, {whereabouts(row)}"
    )
