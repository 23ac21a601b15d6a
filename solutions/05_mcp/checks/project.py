import logging
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import jwt
from mcp.server.fastmcp import FastMCP

from support_desk.shop.orders import page_of_orders
from support_desk.tokens import sign_token
from workshop import patches
from workshop.exercises import Wrong, checks, require, require_equal, require_type
from workshop.exercises.kit.sample_shop import sample_shop


@checks(
    nudge="The cell above switched the checks off. Give jwt.decode what it needs to make them.",
    approach='Return jwt.decode(token, secret, algorithms=["HS256"], audience=audience), inside a '
    "try whose `except jwt.InvalidTokenError` returns None.",
)
def verify_token(attempt: Callable[..., Any]) -> None:
    secret = "the check's own secret, long enough for HS256"
    claims = attempt(secret, "stock", sign_token(secret, "stock", "dev"))
    require(
        claims is not None, "A good token was refused. Pass on both the secret and the audience."
    )
    require_type(claims, dict, "the claims, as a dictionary")
    require_equal(claims.get("sub"), "dev", "A good token's subject:")
    for token, kind in [
        (sign_token(secret[::-1], "stock", "dev"), "signed with another secret"),
        (sign_token(secret, "payroll", "dev"), "meant for another service"),
        (sign_token(secret, "stock", "dev", seconds=-60), "that has expired"),
        (jwt.encode({"sub": "dev", "aud": "stock"}, "", algorithm="none"), "with no signature"),
        ("hello", "that is only the word hello"),
    ]:
        try:
            require(attempt(secret, "stock", token) is None, f"A token {kind} was accepted.")
        except jwt.InvalidTokenError as error:
            raise Wrong(f"A token {kind} raised {type(error).__name__}. Return None.") from None


@checks(
    nudge="It is a tool like those of the core lesson, defined inside this function.",
    approach="Under @mcp.tool(), define list_orders(ctx: Context, page: int = 1) -> str with a "
    "docstring. Return page_of_orders(db, customer_of(ctx), page).",
)
async def add_order_tools(attempt: Callable[..., Any]) -> None:
    patches.stop_fastmcp_reading_env_file()
    logging.basicConfig()  # or FastMCP would turn later logs into the notebook's output
    with sample_shop() as db:
        attempt(mcp := FastMCP("check", log_level="WARNING"), db)
        tools = {tool.name: tool for tool in await mcp.list_tools()}
        require("list_orders" in tools, "The server has no list_orders. Is @mcp.tool() above it?")
        require(tools["list_orders"].description, "Give it a docstring, for the model to read.")
        schema = tools["list_orders"].inputSchema
        advice = "A model should see only page. Is ctx annotated as Context?"
        require_equal(list(schema["properties"]), ["page"], advice)
        require(not schema.get("required"), "Give page the default 1.")
        for customer, args in [("cleo", {}), ("ada", {"page": 2})]:
            request = SimpleNamespace(user=SimpleNamespace(username=customer))
            context = SimpleNamespace(request_context=SimpleNamespace(request=request))
            vars(mcp)["get_context"] = lambda context=context: context
            result: Any = await mcp.call_tool("list_orders", args)
            [block, *_] = result[0] if isinstance(result, tuple) else result
            wanted = page_of_orders(db, customer, args.get("page", 1))
            require_equal(block.text, wanted, f"When {customer} calls it with {args}:")


@checks(
    nudge="An empty list is false. What should happen when RECORD gives one, and when PAY does?",
    approach="In one transaction, run RECORD with approval, id and cents, and return if it gives "
    "nothing. Then run PAY, and raise ValueError inside the block if that gives nothing.",
)
def pay_once(attempt: Callable[..., Any]) -> None:
    with sample_shop() as db:
        for approval, cents, refused, total, recorded, situation in [
            ("a", 1500, False, 1500, "a", "a first refund of 1500"),
            ("a", 1500, False, 1500, "a", "the same approval again"),
            ("b", 1500, False, 3000, "ab", "a new approval for the same amount"),
            ("c", 801, True, 3000, "ab", "801 more, when 800 is left"),
            ("d", 800, False, 3800, "abd", "the last 800"),
            ("d", 800, False, 3800, "abd", "the last approval again"),
        ]:
            try:
                attempt(db, approval, 2001, cents)
            except ValueError:
                require(refused, f"For {situation}, it raised ValueError. That is no error.")
            else:
                require(not refused, f"For {situation}, it should raise ValueError.")
            [order] = db.run("SELECT refunded FROM orders WHERE id = 2001")
            require_equal(order["refunded"], total, f"After {situation}, the order's refunded:")
            rows = [row["approval"] for row in db.run("SELECT * FROM refunds ORDER BY approval")]
            advice = "Both statements belong in one transaction."
            require_equal(rows, list(recorded), f"{advice} After {situation}, the records:")
