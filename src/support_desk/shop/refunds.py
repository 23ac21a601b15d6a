"""The refunds server's tools. The policy is enforced here, whatever a model was told or says."""

from decimal import Decimal
from typing import Any

from mcp.server.fastmcp import Context, FastMCP

from support_desk.database import Database
from support_desk.mcp_server import approval_id, ask_approval, customer_of
from support_desk.shop.data import dollars
from support_desk.shop.orders import own_order
from support_desk.shop.policy import REFUND_DAYS, why_not_refundable

# Each checks and changes in one statement, so that no other refund can come between the two.
RECORD = "INSERT INTO refunds VALUES (:approval, :id, :cents) ON CONFLICT DO NOTHING RETURNING 1"
PAY = """UPDATE orders SET refunded = refunded + :cents
WHERE id = :id AND refunded + :cents <= total RETURNING 1"""


def pay_once(db: Database, approval: str, order: int, cents: int) -> None:
    """Record the refund and add it to the order, unless this approval has been paid already."""
    with db.transaction() as run:
        if not run(RECORD, approval=approval, id=order, cents=cents):
            return
        if not run(PAY, id=order, cents=cents):
            raise ValueError(f"That is more than is left to refund on order {order}.")


def to_cents(amount: float) -> int:
    cents = Decimal(str(amount)) * 100
    if not (cents.is_finite() and 0 < cents < 10**9 and cents == int(cents)):
        raise ValueError("An amount is above 0 and under ten million, with at most two decimals.")
    return int(cents)


def add_tools(mcp: FastMCP, db: Database) -> None:
    @mcp.tool()
    def refund_policy() -> str:
        """Show the refund policy."""
        return f"Orders can be refunded for {REFUND_DAYS} days after delivery, if staff approve."

    @mcp.tool(structured_output=False)
    def refund(ctx: Context, order: int, amount: float | None = None) -> Any:
        """Refund an order. Leave amount out unless dollars are stated."""
        row = own_order(db, customer_of(ctx), order)
        if refusal := why_not_refundable(row):
            raise ValueError(refusal)
        left = row["total"] - row["refunded"]
        cents = left if amount is None else to_cents(amount)
        args = {"order": order, "amount": cents / 100}
        if approval := approval_id(ctx, "refund", args):
            pay_once(db, approval, order, cents)
            return f"Refunded {dollars(cents)} on order {order}."
        if not 0 < cents <= left:  # staff are not asked about what cannot be paid
            raise ValueError(f"Order {order} has {dollars(left)} left to refund.")
        summary = f"Refund {dollars(cents)} on order {order} ({row['item']}, {dollars(left)} left)"
        return ask_approval("refund", args, summary)
