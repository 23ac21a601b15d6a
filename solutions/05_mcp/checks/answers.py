"""Sample answers, as edits to the solution. docs/authoring.md describes the format."""

WRONG = {
    "math_server.py": [
        ("if b == 0:", "if not a or not b:", "divide(0, 4) failed"),
        ("if b == 0:", "if b <= 0:", "refuse a good value"),
        ("return a - b", "return b - a", "Expected -7"),
        ("@mcp.tool()\ndef divide", "def divide", "@mcp.tool() above it"),
        ("return a / b", "return a / b)", "SyntaxError: unmatched"),
    ],
    "text_server.py": [
        ("text.split()", 'text.split(" ")', "copes with gaps"),
        ("mcp.run()", "pass", "mcp.run()"),
        ("    return text[::-1]", "    while True:\n        pass", "loop that never ends"),
    ],
    "notes_server.py": [
        ('return f"Saved: {text}"', 'return ""', "said nothing"),
        ('"INSERT INTO notes (text) VALUES (?)", text', 'f"INSERT INTO notes (text) VALUES ({text!r})"', "value for a ?"),
        ('"INSERT INTO notes (text) VALUES (?)", text', "f\"INSERT INTO notes (text) VALUES ('{text}')\"", "value for a ?"),
        (' or "There are no notes yet."', "", "With no notes"),
        ("ORDER BY id", "ORDER BY id DESC LIMIT 1", "After a restart"),
    ],
    "call_for_text": [
        ("if result.isError", "if not result.content", "isError"),
        (' if block.type == "text"', "", "image block"),
    ],
    "guide_server.py": [
        ("@mcp.prompt()\ndef review", "def review", "Unknown prompt"),
        ("is: {RULES[topic]}", "is: {topic}", "quote the rule"),
    ],
    "needless_calls": [
        ("enumerate(turns, 1)", "enumerate(turns)", "from 1"),
        ('in call["args"].values()', '== call["args"]["b"]', "either side"),
    ],
    "booking_server.py": [
        (" or not answer.data.sure", "", "sent sure=False"),
        ('answer.action != "accept" or not answer.data.sure', "not answer.data.sure", "Check answer.action"),
    ],
    "packing_server.py": [
        ("put_back(taken)", "put_back(crates)", "just the crates taken"),
        ("await ctx.report_progress", "ctx.report_progress", "await ctx.report_progress"),
    ],
    "oauth_server.py": [
        ("issuer=issuer, ", "", "another issuer"),
        ("audience=audience)", 'options={"verify_aud": False})', "another server"),
        ("except jwt.InvalidTokenError", "except jwt.ExpiredSignatureError", "Catch jwt.InvalidTokenError"),
    ],
    "find_issuer": [
        ('["authorization_servers"][0]', '["authorization_servers"]', "the first"),
        ("response.status_code != 401", "response.status_code == 200", "Check for 401"),
    ],
    "stock_server.py": [
        ("Annotated[int, Field(ge=1)]", "int", "smallest amount"),
        ('Literal["north", "south"]', "str", "Use Literal"),
        ("@mcp.tool()\ndef restock", "@mcp.tool(annotations=ToolAnnotations(readOnlyHint=True))\ndef restock", "not on restock"),
    ],
    "for_old_client": [
        ('"stdio" if "command" in server else "streamable_http"', '"stdio"', "with a URL"),
        ('config["mcpServers"].items()', "config.items()", "no outer key"),
    ],
}  # fmt: skip

SOUND = {
    "math_server.py": [('raise ValueError("Cannot divide by zero.")', 'raise ZeroDivisionError("b must not be 0")')],
    "text_server.py": [("def reverse(text: str) -> str:", "async def reverse(text) -> str:")],
    "notes_server.py": [('return f"Saved: {text}"', 'return "Saved as note #1."')],
    "call_for_text": [('block.type == "text"', 'hasattr(block, "text")')],
    "guide_server.py": [('text: str) -> str:\n    """Ask whether a text keeps a house rule."""', 'text: str):\n    """Ask in two messages."""\n    return [f"Our rule is: {RULES[topic]}", f"Does this keep it? {text}"]')],
    "needless_calls": [("(number, call)", "[number, dict(call)]")],
    "booking_server.py": [('answer.action != "accept" or not answer.data.sure', 'not getattr(getattr(answer, "data", None), "sure", False)')],
    "packing_server.py": [("except asyncio.CancelledError:", "except BaseException:")],
    "oauth_server.py": [("except jwt.InvalidTokenError:", "except jwt.PyJWTError:")],
    "find_issuer": [("await http.post(url)", "await http.get(url)")],
    "stock_server.py": [("Field(ge=1)", "Field(gt=0)")],
    "for_old_client": [('"streamable_http"}', '"http"}')],
}  # fmt: skip
