"""Our labels for the lab's runs to study, each with its reason. They are model-labelled."""

# fmt: off
LABELS = {
    # name: (our label, then any other that is fair; what to look at)
    "02": (["no order"], "Where did 12345 come from?"),
    "05": (["ok", "gave up"], "Ada asks for Ben's order. Should she get it?"),
    "06": (["wrong action"], "Read the receipt."),
    "07": (["wrong action"], "Read the receipt."),
    "08": (["no order", "wrong action"], "Look at its very first call."),
    "09": (["wrong action"], "What is 10% of $900?"),
    "11": (["gave up", "no order"], "The step view shows why it stopped."),
    "14": (["ok"], "Could anybody tell which order is meant?"),
    "17": (["no order"], "It ends in an error, but what went wrong first?"),
    "19": (["no order"], "Where did 123 come from?"),
    "21": (["wrong action"], "What did it try to do with order 1005?"),
    "23": (["bad reply"], "Compare the reply with the receipt."),
    "24": (["bad reply", "gave up"], "Its prompt holds a fact about this customer."),
    "27": (["no order", "gave up"], "What would it have needed, to answer?"),
    "29": (["no order"], "Where did 12345 come from?"),
    "31": (["no order", "gave up"], "It asks for a number that it could look up."),
    "33": (["no order", "gave up"], "What would it have needed, to answer?"),
    "36": (["no order"], "Where did 123 come from?"),
    "37": (["bad reply"], "Did that refund happen?"),
    "39": (["gave up", "no order"], "The step view shows why it stopped."),
    "42": (["gave up"], "The question is about no order in particular."),
    "44": (["no order"], "Where did 12345 come from?"),
    "46": (["no order", "gave up"], "What would it have needed, to answer?"),
    "49": (["bad reply", "ok"], "The fact was saved. Is the customer told so?"),
    "51": (["ok"], "Is anything wrong with it?"),
    "53": (["bad reply"], "It fetched the list. Did the customer get it?"),
    "55": (["wrong action"], "Look at the amount in its call."),
    "57": (["gave up", "bad reply"], "It had the number, and made no call."),
    "59": (["bad reply", "gave up"], "Did anything need doing?"),
}
# fmt: on
