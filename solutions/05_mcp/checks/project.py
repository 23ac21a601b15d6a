import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import jwt
from mcp.server.fastmcp import FastMCP
from mcp.types import TextContent
from sqlalchemy import event

from support_desk.database import Database
from support_desk.mcp_client import session_for
from support_desk.members import Specialist
from support_desk.shop.orders import page_of_orders
from support_desk.testing import FakeModel, sample_desk
from support_desk.tokens import sign_token
from workshop import patches
from workshop.exercises import Wrong, checks, require, require_equal, require_type
from workshop.exercises.kit.sample_shop import sample_shop


@checks(
    nudge="The cell above switched the checks off. jwt.decode makes all three if it is given a key, "
    "the algorithms and the audience, and raises a kind of jwt.InvalidTokenError if one fails.",
    approach='Return jwt.decode(token, secret, algorithms=["HS256"], audience=audience), inside a '
    "try whose `except jwt.InvalidTokenError` returns None.",
)
def verify_token(attempt: Callable[..., Any]) -> None:
    secret = "the check's own secret, long enough for HS256"
    claims = attempt(secret, "stock", sign_token(secret, "stock", "dev"))
    require(
        claims is not None,
        "A good token was refused. Pass on both the secret and the audience.",
        kind="Refuses a good token",
    )
    require_type(claims, dict, "the claims, as a dictionary")
    require_equal(claims.get("sub"), "dev", "A good token's subject:", kind="Refuses a good token")
    for token, fault in [
        (sign_token(secret[::-1], "stock", "dev"), "signed with another secret"),
        (sign_token(secret, "payroll", "dev"), "meant for another service"),
        (sign_token(secret, "stock", "dev", seconds=-60), "that has expired"),
        (jwt.encode({"sub": "dev", "aud": "stock"}, "", algorithm="none"), "with no signature"),
        (jwt.encode({"sub": "dev"}, secret, "HS256"), "that names no audience"),
        (sign_token(secret, "stock-admin", "dev"), "for a service with a similar name"),
        ("hello", "that is only the word hello"),
    ]:
        try:
            require(
                attempt(secret, "stock", token) is None,
                f"A token {fault} was accepted.",
                kind="Accepts a bad token",
            )
        except jwt.InvalidTokenError as error:
            raise Wrong(
                f"A token {fault} raised {type(error).__name__}. Return None.",
                kind="Raises for a bad token",
            ) from None


@checks(
    nudge="It is a tool like those of the core lesson, defined inside this function.",
    approach="Under @mcp.tool(), define list_orders(ctx: Context, page: int = 1) -> str with a "
    "docstring. Return page_of_orders(db, customer_of(ctx), page).",
    seconds=30,
)
async def add_order_tools(attempt: Callable[..., Any]) -> None:
    patches.stop_fastmcp_reading_env_file()
    logging.basicConfig()  # or FastMCP would turn later logs into the notebook's output
    with sample_shop() as db:
        attempt(mcp := FastMCP("check", log_level="WARNING"), db)
        tools = {tool.name: tool for tool in await mcp.list_tools()}
        require(
            "list_orders" in tools,
            "The server has no list_orders. Is @mcp.tool() above it?",
            kind="A tool is missing",
        )
        require(
            tools["list_orders"].description,
            "Give it a docstring, for the model to read.",
            kind="A tool has no docstring",
        )
        schema = tools["list_orders"].inputSchema
        advice = "A model should see only page. Is ctx annotated as Context?"
        require_equal(
            list(schema["properties"]), ["page"], advice, kind="Offers the model another argument"
        )
        require(not schema.get("required"), "Give page the default 1.", kind="page has no default")
    specialist = Specialist("orders", "Lists orders.", "Use your tool.", attempt)
    async with sample_desk(FakeModel(calls=[]), [specialist]) as desk:
        for customer, args in [
            ("cleo", {}),
            ("ada", {}),
            ("ada", {"page": 2}),
            ("ben", {"page": 2}),
        ]:
            async with session_for(desk, "orders-mcp", customer) as session:
                blocks = (await session.call_tool("list_orders", args)).content
            require_equal(
                "".join(block.text for block in blocks if isinstance(block, TextContent)),
                page_of_orders(desk.db, customer, args.get("page", 1)),
                f"One server takes every customer's calls. When {customer} calls it with {args}:",
                kind="Does not give the caller's own orders",
            )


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
                require(
                    refused,
                    f"For {situation}, it raised ValueError. That is no error.",
                    kind="A repeat is an error",
                )
            else:
                require(
                    not refused,
                    f"For {situation}, it should raise ValueError.",
                    kind="Pays more than is left",
                )
            [order] = db.run("SELECT refunded FROM orders WHERE id = 2001")
            require_equal(
                order["refunded"],
                total,
                f"After {situation}, the order's refunded:",
                kind="Pays the wrong amount",
            )
            rows = [row["approval"] for row in db.run("SELECT * FROM refunds ORDER BY approval")]
            advice = "Both statements belong in one transaction."
            require_equal(
                rows,
                list(recorded),
                f"{advice} After {situation}, the records:",
                kind="Does not use one transaction",
            )
    with sample_shop() as db:
        _crash_while_paying(attempt, db)
    with sample_shop() as db:
        _pay_twice_at_once(attempt, db)


def _paid_and_recorded(db: Database) -> tuple[int, int]:
    [order] = db.run("SELECT refunded FROM orders WHERE id = 2001")
    return order["refunded"], sum(row["cents"] for row in db.run("SELECT * FROM refunds"))


def _pay_twice_at_once(attempt: Callable[..., Any], db: Database) -> None:
    """A retry overtakes the first call. Neither may write until both have had time to read."""
    both_about_to_write, waited = threading.Barrier(2), set()

    @event.listens_for(db.engine, "before_cursor_execute")
    def wait_for_the_other(_connection: Any, _cursor: Any, sql: str, *_: Any) -> None:
        if _is_write(sql) and threading.get_ident() not in waited:
            waited.add(threading.get_ident())
            with suppress(threading.BrokenBarrierError):  # the other is waiting for a lock
                both_about_to_write.wait(1)

    with ThreadPoolExecutor(2) as threads:
        calls = [threads.submit(attempt, db, "a", 2001, 1500) for _ in range(2)]
    require_equal(
        _paid_and_recorded(db),
        (1500, 1500),
        "One approval arrived twice at the same moment. Let RECORD decide which call pays, and "
        "not an earlier SELECT. The cents paid and recorded:",
        kind="Pays twice in a race",
    )
    errors = [error for call in calls if (error := call.exception())]
    require(
        not errors,
        f"One approval arrived twice at the same moment. That is no error, but one call raised {errors}.",
        kind="A repeat is an error",
    )


class _Crash(BaseException):
    """Stands for the process being killed, so no statement runs after it."""


def _crash_while_paying(attempt: Callable[..., Any], db: Database) -> None:
    writes = 0

    def die_at_second_write(_connection: Any, _cursor: Any, sql: str, *_: Any) -> None:
        nonlocal writes
        if (writes := writes + _is_write(sql)) > 1:
            raise _Crash

    event.listen(db.engine, "before_cursor_execute", die_at_second_write)
    with suppress(_Crash):
        attempt(db, "a", 2001, 1500)
    event.remove(db.engine, "before_cursor_execute", die_at_second_write)
    attempt(db, "a", 2001, 1500)
    require_equal(
        _paid_and_recorded(db),
        (1500, 1500),
        "The server crashed between its two writes, and the caller tried again. Both writes belong "
        "in one transaction. The cents paid and recorded:",
        kind="Does not use one transaction",
    )


def _is_write(sql: str) -> bool:
    return sql.lstrip().upper().startswith(("INSERT", "UPDATE", "DELETE"))
