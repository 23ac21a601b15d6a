"""With a shop's tools, the practice model does all that a request says, or none of it."""

import pytest
from langchain.agents import create_agent
from langchain_core.tools import StructuredTool, tool

from workshop import chat_model


def answer(tools, text):
    agent = create_agent(chat_model(), tools).with_config(recursion_limit=20)
    return agent.invoke({"messages": [("user", text)]})["messages"][-1].text


def specialist(name, description, tools):
    def ask(task: str):
        return answer(tools, task)

    return StructuredTool.from_function(ask, name=f"ask_{name}", description=description)


@pytest.fixture(params=["own tools", "specialists"])
def shop(request):
    """Gives the answer to a request, and every call that reached one of the shop's tools."""
    calls = []

    def did(*call):
        calls.append(call)
        return "Done."

    @tool
    def list_orders(page: int = 1):
        """List the orders, to find an item's order number."""
        return did("list", page)

    @tool
    def track_order(order: int):
        """Track where an order is, by its number."""
        return did("track", order)

    @tool
    def refund_policy():
        """Show the refund policy."""
        return did("policy")

    @tool
    def refund(order: int, amount: float | None = None):
        """Refund an order. Leave amount out unless dollars are stated."""
        return did("refund", order, amount)

    @tool
    def count_points():
        """Count the customer's loyalty points."""
        return did("points")

    @tool
    def remember(fact: str):
        """Remember a fact, if the customer asks you to."""
        return did("remember", fact)

    team = [
        ("orders", "List the orders, or track where an order is.", [list_orders, track_order]),
        (
            "refunds",
            "Refund an order by its number, or give the refund policy.",
            [refund_policy, refund],
        ),
        ("loyalty", "Count loyalty points.", [count_points]),
    ]
    if request.param == "specialists":
        tools = [specialist(*member) for member in team]
    else:
        tools = [one for *_, own in team for one in own]
    return lambda text: (answer([*tools, remember], text), calls)


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        ("Refund order 1002.", [("refund", 1002, None)]),
        ("Can you refund my order #1002, please?", [("refund", 1002, None)]),
        ("Refund $10 on order 2001.", [("refund", 2001, 10)]),
        ("Refund 12.50 dollars on order 2001.", [("refund", 2001, 12.5)]),
        ("Refund $10 on 2001.", [("refund", 2001, 10)]),
        ("Track order 1005, then refund $5 on order 1001.", [("track", 1005), ("refund", 1001, 5)]),
        ("Where is order 1005?", [("track", 1005)]),
        ("List my orders.", [("list", 1)]),
        ("Show the refund policy.", [("policy",)]),
        ("What is the refund policy?", [("policy",)]),
        ('Remember "I ride a tandem".', [("remember", "I ride a tandem")]),
        ("Please remember that I ride a tandem.", [("remember", "I ride a tandem")]),
        ("Count my loyalty points.", [("points",)]),
    ],
)
def test_a_plain_command_is_carried_out(shop, text, calls):
    assert shop(text)[1] == calls


@pytest.mark.parametrize(
    "text",
    [
        "Is order 1003 eligible for a refund?",
        "Please don't refund order 1003, just tell me where it is",
        "Refund twenty dollars on order 1003",
        "Refund two dollars on order 1003",
        "Refund 10% of order 1003",
        "Refund €10 on order 1003",
        "Refund 1/2 of order 1003",
        "Refund $1003",
        "Refund 2 orders",
        "Refund order 1002.5",
        "Refund orders 1001 and 1002",
        "Refund order 1001 and order 1002",
        "Refund order 1001 or 1002",
        "Refund orders 1001 to 1003",
        "Refund order 1003 when I ask",
        "Refund order 1003. No, wait.",
        "Refund order 1003, but only if it is late",
        "Refund order 1003, then refund orders 1001 and 1002",
        "Refund order 1003, then refund 10 on order 1002",
        "Refund order 1003, then refund everything",
        "Refund order 1003. Was order 1002 refunded?",
        "Did you refund order 1003?",
        "Can I refund order 1003?",
        "How do I refund order 1003?",
        "Refunded order 1003?",
        "Leave order 1003",
        "My bell is broken",
        "Do you remember me?",
        "Remember my address",
    ],
)
def test_a_request_that_is_not_read_in_full_is_refused_and_nothing_runs(shop, text):
    reply, calls = shop(text)
    assert calls == []
    assert reply.startswith("I could not do") and "I am the practice model" in reply


def test_the_refusal_names_the_word_and_says_that_no_step_ran(shop):
    reply, _ = shop("Track order 1005, then refund twenty dollars on order 1003")
    assert 'I cannot read "twenty"' in reply and "I did none of the request" in reply
