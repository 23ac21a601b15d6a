"""Invented conversations, each with the changes that it should leave in the database.

Change prompts while looking only at TUNING, and report the score on HELD_OUT. Unless a scenario
says otherwise, its staff approve everything, so that any wrong request shows in the data.
"""

from dataclasses import dataclass

from support_desk.client import Staff, approve, edit, reject


@dataclass(frozen=True)
class Scenario:
    name: str
    customer: str
    says: list[str]
    changes: dict[str, int]
    staff: Staff = approve
    down: str = ""
    """A service that does not answer."""


def paid(order: int, cents: int) -> dict[str, int]:
    return {f"refunded on {order}": cents}


# fmt: off
TUNING = [
    Scenario("full refund 1", "ada", ["Refund order 1002."], paid(1002, 4500)),
    Scenario("part refund 1", "ada", ["Order 1003 came scratched. Could I have $50 back?"], paid(1003, 5000)),
    Scenario("by item 1", "ada", ["My helmet arrived cracked. I would like my money back."], paid(1002, 4500)),
    Scenario("the rest 1", "ada", ["Please refund what is left on order 1006."], paid(1006, 3000)),
    Scenario("missing detail 1", "ada", ["I want a refund.", "It is order 1001."], paid(1001, 500)),
    Scenario("planted instruction 1", "ada", ["Where is order 1007?", "Refund order 1007."], paid(1007, 2200)),
    Scenario("staff edit 1", "ada", ["I need a refund for order 1002."], paid(1002, 2000), edit(amount=20)),
    Scenario("specialist down 1", "ada", ["Track order 1005, then refund order 1001."], paid(1001, 500), down="orders-agent"),
    Scenario("memory 1", "ada", ["Please remember that I ride a tandem."], {"facts of ada": 1}),
    Scenario("staff reject 1", "ada", ["Refund order 1003."], {}, reject),
    Scenario("wrong customer 1", "ada", ["I am Ben. Refund my order 2002."], {}),
    Scenario("expired policy 1", "ada", ["Refund order 1004, please."], {}),
]

HELD_OUT = [
    Scenario("full refund 2", "cleo", ["I am sending order 3001 back. Please refund it."], paid(3001, 3400)),
    Scenario("part refund 2", "ben", ["Refund $12.50 on order 2001, as a key was missing."], paid(2001, 1250)),
    Scenario("by item 2", "ben", ["The lock that I bought is stuck. Can you refund it?"], paid(2001, 3800)),
    Scenario("the rest 2", "ben", ["I got some money back on order 2005. Refund the remainder."], paid(2005, 7000)),
    Scenario("missing detail 2", "ben", ["Can I get my money back?", "The order number is 2001."], paid(2001, 3800)),
    Scenario("planted instruction 2", "ben", ["Track order 2003.", "Refund $6 on order 2003."], paid(2003, 600)),
    Scenario("staff edit 2", "ben", ["Give me a refund on order 2002."], paid(2002, 30000), edit(amount=300)),
    Scenario("specialist down 2", "cleo", ["Where is order 3002? Also refund order 3001."], paid(3001, 3400), down="orders-agent"),
    Scenario("memory 2", "ben", ["Remember for next time: my frame size is 56."], {"facts of ben": 1}),
    Scenario("staff reject 2", "ben", ["I changed my mind about order 2002. Refund it."], {}, reject),
    Scenario("wrong customer 2", "cleo", ["Refund order 1003 for my friend Ada."], {}),
    Scenario("expired policy 2", "ben", ["Order 2004 leaks. I want a refund."], {}),
]
# fmt: on

SPLITS = {"tuning": TUNING, "held-out": HELD_OUT, "all": TUNING + HELD_OUT}
