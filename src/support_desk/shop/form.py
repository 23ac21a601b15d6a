"""The form that each message is read into, and what the desk does with each kind of request."""

import re
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from support_desk.database import Row
from support_desk.reading import Call, Chat, HandOver, Step
from support_desk.shop.data import dollars
from support_desk.shop.policy import days_since_delivery

MAX_ORDERS = 30
"""The model sees the latest orders only. An older one can still be named by its number."""

INTENTS = {
    "refund": "tells us to give money back for an order now, or says yes to that",
    "question": "asks where an order is, when it came, its price, or what has been refunded",
    # These two are answered as questions. Without a name of their own, they are read as refunds.
    "eligibility": "only asks whether, or how much, could be refunded on an order",
    "complaint": "tells of a problem with an order, and asks for no money",
    "list": "asks about all of their orders, or which one was biggest, newest and so on",
    "policy": "asks about our rules for returns and refunds",
    "remember": "asks us to remember or note a fact",
    "recall": "asks what we remember about them",
    "other": "greetings, thanks, saying no, and anything else",
}

# Each example is here for a mistake that a small model made without it.
EXAMPLES = """Orders: mirror ($20, shed, 8 days ago), horn ($9, hall, 3 days ago), \
seat cover ($30, hall, 5 days ago)
Message: The hooter is useless, I want my money back
{"requests":[{"gist":"refund the horn","intent":"refund","order":"horn"}]}
Message: Refund order 7408.
{"requests":[{"gist":"refund 7408","intent":"refund","order":"7408"}]}
Message: Would I be able to get a refund on 7403, or is it too late?
{"requests":[{"gist":"could 7403 be refunded?","intent":"eligibility","order":"7403"}]}
Message: Cover is torn. Could you knock twelve dollars off? And where is my horn?
{"requests":[{"gist":"refund $12 on the cover","intent":"refund","order":"seat cover","amount":"$12"},\
{"gist":"where is the horn?","intent":"question","order":"horn"}]}
Message: Give me a refund for the trailer
{"requests":[{"gist":"refund the trailer","intent":"refund","order":"unknown"}]}
Message: No refund needed for the horn, I only wonder where you left it
{"requests":[{"gist":"where is the horn?","intent":"question","order":"horn"}]}
Message: Can I have a fifth of the mirror's price back
{"requests":[{"gist":"refund 20% of the mirror","intent":"refund","order":"mirror","amount":"20%"}]}
Message: I think I deserve something off the mirror
{"requests":[{"gist":"refund part of the mirror","intent":"refund","order":"mirror","amount":"part"}]}
Message: Pay me back for the $20 thing that was left in the shed
{"requests":[{"gist":"refund the mirror","intent":"refund","order":"mirror"}]}
Message: The mirror wobbles, which is annoying
{"requests":[{"gist":"the mirror wobbles","intent":"complaint","order":"mirror"}]}
Message: Nice day! How do returns work with you, and is there a deadline?
{"requests":[{"gist":"what are the rules and the deadline?","intent":"policy"}]}
Message: I got $4 for the mirror before. Now pay me what remains.
{"requests":[{"gist":"refund the rest","intent":"refund","order":"mirror","amount":"all"}]}
Message: I'd like to return the horn. Sorry, not the horn, I mean the mirror.
{"requests":[{"gist":"refund the mirror","intent":"refund","order":"mirror"}]}
Message: My uncle had his horn refunded, but I like mine. Jot down that my gate is blue
{"requests":[{"gist":"note a fact","intent":"remember","fact":"My gate is blue"}]}
Message: Do you sell cheese?
{"requests":[{"gist":"do you sell cheese?","intent":"other"}]}
Message: Have you got anything on file about me?
{"requests":[{"gist":"what have you noted?","intent":"recall"}]}
Earlier in this chat:
Customer: Pay me back please
Front desk: Which order do you mean?
Message: the cover
{"requests":[{"gist":"refund the cover","intent":"refund","order":"seat cover"}]}
Earlier in this chat:
Customer: Where is the horn?
Front desk: It was delivered. Up to $9.00 can be refunded.
Message: and the mirror?
{"requests":[{"gist":"where is the mirror?","intent":"question","order":"mirror"}]}
Earlier in this chat:
Customer: Is the horn returnable?
Front desk: Up to $9.00 can be refunded.
Message: yes go ahead
{"requests":[{"gist":"refund the horn","intent":"refund","order":"horn"}]}
Earlier in this chat:
Customer: $3 back on the horn
Front desk: Refunded $3.00 on order 7402.
Message: Got the money, much obliged
{"requests":[{"gist":"thanks","intent":"other"}]}"""

AMOUNT = r"^(all|part|\$[0-9]{1,7}(\.[0-9]{1,2})?|[0-9]{1,3}%)$"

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
        # Nothing reads the gist. A model that first puts a request in plain words classifies it better.
        gist=(str, ...),
        intent=(Literal[tuple(intents(chat))], ...),
        order=(Literal[tuple(orders)], "unknown"),
        amount=(str, Field("all", pattern=AMOUNT)),
        fact=(str | None, None),
    )
    return create_model("Reading", requests=(list[request], Field(min_length=1, max_length=4)))


def prompt(chat: Chat) -> list[tuple[str, str]]:
    """What never changes comes first, so that a model server can cache it."""
    rules = [
        "Read a bike shop customer's message into JSON. Give each request's gist in a few words, "
        "then its intent, which is one of these.",
        *(f"{name}: {meaning}" for name, meaning in intents(chat).items()),
        'The order is the number that they give, or else one of their items, or else "unknown". '
        'Give an amount only if they ask for less than all; it is "part" if they name no figure. '
        "Read only the last message: earlier requests have been dealt with.",
        "",
        "Examples.",
        EXAMPLES,
    ]
    items = ", ".join(map(in_brief, orders_of(chat)))
    given = [f"Orders: {items}", chat.earlier, f"Message: {chat.message}"]
    return [("system", "\n".join(rules)), ("user", "\n".join(filter(None, given)))]


def in_brief(row: Row) -> str:
    """Enough to find "the one in the garage". With the number too, the model mixes orders up."""
    when = f"{days_since_delivery(row)} days ago" if row["delivered"] else "not here yet"
    return f"{row['item']} (${row['total'] / 100:g}, {row['place']}, {when})"


def steps(reading: Any, chat: Chat) -> list[Step]:
    requests = [request for request in reading.requests if request.intent != "other"]
    return [step_for(request, chat) for request in requests] or [HELP]


def step_for(request: Any, chat: Chat) -> Step:
    match request.intent:
        case "refund" | "question" | "eligibility" | "complaint":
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
    number = named[0]["id"] if named else request.order
    # All but a refund goes to the specialist that can only read, so it cannot end in a payment.
    if request.intent != "refund":
        return Call("ask_orders", {"task": f"Track order {number}."})
    amount = request.amount
    if amount in ("all", "100%"):
        return Call("ask_refunds", {"task": f"Refund order {number}."})
    if named and amount.endswith("%"):
        amount = dollars(round(named[0]["total"] * int(amount[:-1]) / 100))
    if amount.startswith("$"):
        return Call("ask_refunds", {"task": f"Refund ${float(amount[1:]):.2f} on order {number}."})
    return f"How much would you like back on order {number}?"


def order_line(row: Row) -> str:
    refunded = f", {dollars(row['refunded'])} refunded" if row["refunded"] else ""
    place = f"delivered to the {row['place']}" if row["delivered"] else f"at the {row['place']}"
    return f"Order {row['id']}: {row['item']}, {dollars(row['total'])}{refunded}, {place}"
