"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "route": [("else END", 'else "END"', "constant END"), ("[-1]", "[1]", "only an earlier one")],
    "build_graph": [
        (', ["tools", END])', ")", "cannot be drawn"),
        ('add_edge("tools", "model")', 'add_edge("tools", END)', "back to"),
        ('    builder.add_edge(START, "model")\n', "", "edge from START"),
        ('add_conditional_edges("model", route, ["tools", END])', 'add_edge("model", "tools")', "never ended"),
        (".with_config(recursion_limit=20)", "", "no step limit"),
        ("compile(checkpointer)", "compile()", "checkpointer was left out"),
    ],
    "build_report": [
        ('        builder.add_edge(name, "total")\n', "", "No total was set"),
        ('sum(state["counts"].values())', 'len(state["counts"])', "Add up the values"),
    ],
    "build_orders": [
        ('["stock", "approve"], "confirm")', '"stock", "confirm").add_edge("approve", "confirm")', "ran 2 times"),
        ('["stock", "approve"], "confirm")', '"approve", "confirm")', "does not wait for stock"),
        ('["stock", "approve"]', '["stock", "approve", "audit"]', "waits for audit"),
    ],
    "before_last_exchange": [
        ("finished[1].config", "history[1].config", "mid-exchange"),
        ("finished[1].config", "finished[-1].config", "which exchange"),
        (" if len(finished) > 1 else None", "", "return None"),
    ],
}  # fmt: skip

SOUND = {
    "route": [("else END", 'else "__end__"')],
    "build_graph": [('route, ["tools", END])', 'route, {"tools": "tools", END: END})')],
    "build_report": [('builder.add_edge(name, "total")', 'builder.add_edge([name], "total")')],
    "build_orders": [('    builder.add_edge("audit", END)\n', "")],
    "before_last_exchange": [("if not snapshot.next", "if snapshot.tasks == ()")],
}  # fmt: skip
