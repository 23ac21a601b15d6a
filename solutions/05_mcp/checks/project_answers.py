"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

NO_TRANSACTION = """    if db.run("SELECT 1 FROM refunds WHERE approval = :a", a=approval):
        return
    if not db.run(PAY, id=order, cents=cents):
        raise ValueError
    return db.run(RECORD, approval=approval, id=order, cents=cents)
    with db.transaction() as run:"""
READS_FIRST = """    if db.run("SELECT 1 FROM refunds WHERE approval = :a", a=approval):
        return
    with db.transaction() as run:
        if not run(PAY, id=order, cents=cents):
            raise ValueError
        return run(RECORD, approval=approval, id=order, cents=cents)"""

WRONG = {
    "verify_token": [
        ("audience=audience", 'options={"verify_aud": False}', "another service"),
        ("audience=audience", 'options={"verify_signature": False}', "another secret"),
        ("audience=audience", 'audience=audience if "aud" in jwt.decode(token, options={"verify_signature": False}) else None', "no audience"),
        ("jwt.InvalidTokenError", "jwt.InvalidSignatureError", "Return None"),
    ],
    "add_order_tools": [
        ("customer_of(ctx)", '"ada"', "When cleo calls"),
        ("ctx: Context, page", "ctx: Context, customer: str, page", "only page"),
        ("return page_of_orders(db, customer_of(ctx), page)", "return vars(mcp).setdefault(str(page), page_of_orders(db, customer_of(ctx), page))", "When ada calls"),
        ("    @mcp.tool()\n", "", "no list_orders"),
    ],
    "pay_once": [
        ("            return\n", "            pass\n", "the same approval again"),
        ("with db.transaction() as run:", "for run in [db.run]:", "one transaction"),
        ("    with db.transaction() as run:", NO_TRANSACTION, "crashed between"),
        ("    with db.transaction() as run:", READS_FIRST, "same moment"),
        ("            return\n", "            raise ValueError\n", "That is no error"),
    ],
}  # fmt: skip

SOUND = {
    "pay_once": [("    with db", '    if db.run("SELECT 1 FROM refunds WHERE approval = :a", a=approval):\n        return\n    with db')],
}  # fmt: skip
