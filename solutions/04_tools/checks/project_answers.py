"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "track_my_order": [
        ("runtime.context.id", '"ada"', "ben is signed in"),
        ('rows[0]["place"]', "rows[0]", "Leeds depot"),
        ("rows = db.run(sql, order=order, customer=runtime.context.id)", 'rows = db.run(sql, order=order, customer=runtime.state["messages"][0].text[5:-1])', "ben is signed in"),
    ],
    "page_of_orders": [
        ("len(rows) > PAGE_SIZE", "len(rows) >= PAGE_SIZE", "exactly five"),
        ("(page - 1) * PAGE_SIZE", "page * PAGE_SIZE", "page 1 of cleo"),
        ("rows[:PAGE_SIZE]", "rows", "page 1 of dev"),
    ],
    "build_support_agent": [
        (', HumanInTheLoopMiddleware({"refund": True})', "", "nobody had approved"),
        ("ModelCallLimitMiddleware(run_limit=4), ", "", "Limit its calls"),
        ("run_limit=4", "thread_limit=4", "fifth message"),
        (", checkpointer=InMemorySaver()", "", "cannot be resumed"),
        ('{"refund": True}', "{t.name: True for t in tools}", "Only refund needs approval"),
    ],
}  # fmt: skip
