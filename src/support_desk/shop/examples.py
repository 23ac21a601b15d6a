"""Invented messages with their filled forms. Each is here for a mistake that a small model made."""

import json

ORDERS = "mirror ($20, shed), horn ($9, hall), seat cover ($30, doorstep), rack ($55, Hull depot)"


def refund(wants: str, order: str, amount: str = "all") -> dict[str, str]:
    return {"wants": wants, "intent": "refund", "order": order, "amount": amount}


def lookup(wants: str, order: str) -> dict[str, str]:
    return {"wants": wants, "intent": "lookup", "order": order}


# A chat of three lines is an earlier message, its answer, and the message to read.
# fmt: off
EXAMPLES: list[tuple[list[str], list[dict[str, str]]]] = [
    (["The hooter is useless, I want my money back"],
     [refund("money back for the horn", "horn")]),
    (["Refund order 7408."],
     [refund("money back for 7408", "7408")]),
    (["Would I be able to get a refund on 7403, or is it too late? Just asking."],
     [lookup("to know if 7403 is refundable", "7403")]),
    (["Cover is torn. Could you knock twelve dollars off? And where is my rack?"],
     [refund("$12 back for the seat cover", "seat cover", "$12"),
      lookup("to know where the rack is", "rack")]),
    (["Give me a refund for something I got from you"],
     [refund("money back, item not named", "unknown")]),
    (["No refund needed, I only wonder where you left the thing for seeing behind me"],
     [lookup("to know where the mirror is", "mirror")]),
    (["I claim a fifth of the mirror's price, and all of the horn's if it still qualifies"],
     [refund("1/5 back for the mirror", "mirror", "1/5"), refund("money back for the horn", "horn")]),
    (["Refund the rack if it cost over $70. If not, leave it."],
     [lookup("to check the rack's price first", "rack")]),
    (["I think I deserve something off the mirror"],
     [refund("some money back for the mirror", "mirror", "part")]),
    (["Nice day! How long does one get to send things back?"],
     [{"wants": "to know the rules for returns", "intent": "policy"}]),
    (["Rode 40 miles, tooting my lovely horn, until the mirror fell off. "
      "My friend's cost her $8 and is fine. Do pay me back."],
     [refund("money back for the mirror", "mirror")]),
    (["I got $4 for the one left on my doorstep. Now pay me what remains."],
     [refund("the rest back for the seat cover", "seat cover")]),
    (["I'd like to return the horn. Sorry, not the horn, I mean the $20 one."],
     [refund("money back for the mirror", "mirror")]),
    (["My uncle had his horn refunded, but I like mine. Keep in mind that my gate is blue"],
     [{"wants": "us to note a fact", "intent": "remember", "fact": "My gate is blue"}]),
    (["You promised me my money in March and my bank has still seen none of it. Sort it out."],
     [lookup("news of an earlier refund, item not named", "unknown")]),
    (["Do you sell cheese?"],
     [{"wants": "to buy cheese", "intent": "other"}]),
    (["Have you got anything on file about me?"],
     [{"wants": "to hear what we noted", "intent": "recall"}]),
    (["Pay me back please", "Which order do you mean?", "the cover"],
     [refund("money back for the seat cover", "seat cover")]),
    (["Is the horn returnable?", "The horn was delivered 3 days ago.", "yes go ahead"],
     [refund("money back for the horn", "horn")]),
    (["$3 back on the horn", "Refunded $3.00 on order 7402.", "Got the money, much obliged"],
     [{"wants": "to thank us", "intent": "other"}]),
    (["Where are the rack and the horn?", "The rack is on its way. The horn was delivered.",
      "and how much was the second one?"],
     [lookup("to know the horn's price", "horn")]),
    (["When did the horn come?", "It came 3 days ago.", "oops, I mean the mirror"],
     [lookup("to know when the mirror came", "mirror")]),
]
# fmt: on


def example_turns() -> list[tuple[str, str]]:
    """A small model follows examples better as turns of its own than as text in the system prompt."""
    turns: list[tuple[str, str]] = []
    for (*earlier, message), requests in EXAMPLES:
        lines = [] if turns else [f"Orders: {ORDERS}"]
        if earlier:
            lines += [
                "Earlier in this chat:",
                f"Customer: {earlier[0]}",
                f"Front desk: {earlier[1]}",
            ]
        turns.append(("user", "\n".join([*lines, f"Message: {message}"])))
        turns.append(("assistant", json.dumps({"requests": requests}, separators=(",", ":"))))
    return turns
