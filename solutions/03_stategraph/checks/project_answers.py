"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "fan_out": [
        (' or "reply"', "", "With no order"),
        ('ticket["customer"]', '"ada"', "the ticket's customer"),
        ('Send("look_up", job)', "job", "Wrap each job"),
    ],
    "recall": [
        ('("facts", ticket["customer"])', '("facts",)', "another customer's facts"),
        ('item.value["text"]', "item", "not the item"),
        ("runtime.store", "store", "Search runtime.store"),
    ],
    "reply_tokens": [
        ('source["langgraph_node"] == "reply"', "True", "another node's"),
        ("yield chunk.text", "yield chunk", "not the chunk"),
        ("yield chunk.text", "return chunk.text", "Use `yield`"),
    ],
}  # fmt: skip
