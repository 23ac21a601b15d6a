"""Sample answers for "Debug it", as edits to the solution."""

DESCRIBE = 'team.tools["close_order"].description = "Cancel an order."'
CLEAR = "del team.card.skills[:]"
ASK = 'wanted = interrupt("E-mail the customer a receipt?") == "yes"'
PAY = "paid = team.shop.pay(order, dollars)"

WRONG = {
    "fix_team_1": [
        (DESCRIBE, 'del team.tools["close_order"]', "says that it cancels"),
        ('"close_order"', '"locate_order"', "the team cancelled it"),
    ],
    "fix_team_2": [
        ("in team.specialist_tools", "in team.specialist_tools[1:]", "Count the stock"),
        (CLEAR, 'team.tools["price"] = team.specialist_tools.pop()', "never asked"),
    ],
    "fix_team_3": [
        ("user: user", 'user: "1"', "Cleo's result"),
        ("team.thread_id =", "thread_id =", "asked for a note"),
    ],
    "fix_team_4": [
        ('f"Error: {answer.text}"', '"unknown"', "tell a failure from a result"),
        ('answer.state == "completed"', 'answer.state == "completed" and answer.text != "0"', "really no tyres"),
    ],
    "fix_team_5": [
        (ASK, "wanted = True", "staff said no"),
        (PAY, 'paid = "Paid." if (order, dollars) in team.shop.payments else team.shop.pay(order, dollars)', "twice"),
        (ASK, f"{PAY}\n        {ASK}", "The payments"),
    ],
}  # fmt: skip

SOUND = {
    "fix_team_1": [("Cancel an order.", "Cancels the order, which cannot be undone.")],
    "fix_team_2": [(CLEAR, 'team.card.description += " Gets prices."\n    return')],
    "fix_team_3": [("user: user", 'user: f"chat with {user}"')],
    "fix_team_4": [('f"Error: {answer.text}"', '"I could not count that."')],
}  # fmt: skip
