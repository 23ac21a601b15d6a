"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "chat": [
        ("    history.append(reply)\n", "", "should add two messages"),
        ("model.invoke(history)", "model.invoke(text)", "Send all of history"),
        ("return reply.text", "return reply", "the reply's text"),
        ("append(reply)", "append(reply.text)", "as an AIMessage"),
    ],
    "run_tool_call": [
        ('tool_call_id=call["id"]', 'tool_call_id=call["name"]', "by the call's id"),
        ('ToolMessage(str(result), tool_call_id=call["id"])', "result", "a ToolMessage"),
        ('invoke(call["args"])', "invoke(call)", "on its args"),
        ('invoke(call["args"])', 'func(*call["args"].values())', "matches arguments by name"),
        ('invoke(call["args"])', 'func(**call["args"])', "checks their types"),
    ],
    "run_agent": [
        ("in reply.tool_calls:", "in reply.tool_calls[:1]:", "each needs its own ToolMessage"),
        ("while steps < max_steps", "while True", "does the loop ever end"),
        ("steps < max_steps", "steps <= max_steps", "max_steps=4"),
        ("model_with_tools.invoke", "model.invoke", "saw no tools"),
        ("        messages.append(reply)\n", "", "Append every reply"),
        ("    steps = 0", "    while True:\n        pass\n    steps = 0", "loop that never ends"),
    ],
    "crate_model": [
        ('"call_2"', '"call_1"', "id of its own"),
        ("{results[2]}", "95", "Take the numbers from the results"),
        ('"south"', '"north"', "should have 313"),
        ("    if len(results) == 0:", '    crate_model.turn = getattr(crate_model, "turn", -1) + 1\n    if crate_model.turn:\n        return AIMessage("Done.")\n    if len(results) == 0:', "two different replies"),
    ],
}  # fmt: skip

SOUND = {
    "chat": [("history.append(HumanMessage(text))", 'history.append(("user", text))')],
    "run_tool_call": [('result = tools[call["name"]].invoke(call["args"])', 'return tools[call["name"]].invoke(call)')],
    "run_agent": [
        ("    steps = 0", '    messages.insert(0, ("system", "Use your tools."))\n    steps = 0'),
        ("            return messages", "            return list(messages)"),
    ],
    "crate_model": [('"call_3"', 'f"call_{len(messages)}"')],
}  # fmt: skip
