"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "verify_token": [
        ("audience=audience", 'options={"verify_aud": False}', "another service"),
        ("audience=audience", 'options={"verify_signature": False}', "another secret"),
        ("jwt.InvalidTokenError", "jwt.InvalidSignatureError", "Return None"),
    ],
    "add_order_tools": [
        ("customer_of(ctx)", '"ada"', "When cleo calls"),
        ("ctx: Context, page", "ctx: Context, customer: str, page", "only page"),
        ("    @mcp.tool()\n", "", "no list_orders"),
    ],
    "pay_once": [
        ("            return\n", "            pass\n", "the same approval again"),
        ("with db.transaction() as run:", "for run in [db.run]:", "one transaction"),
        ("            return\n", "            raise ValueError\n", "That is no error"),
    ],
}  # fmt: skip
