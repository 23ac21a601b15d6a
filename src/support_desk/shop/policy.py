"""When an order can be refunded."""

from datetime import date

from support_desk.database import Row

REFUND_DAYS = 30


def days_since_delivery(row: Row) -> int:
    return (date.today() - date.fromisoformat(row["delivered"])).days


def why_not_refundable(row: Row) -> str:
    """Empty if the policy allows a refund."""
    if not row["delivered"]:
        return f"Order {row['id']} cannot be refunded until it is delivered."
    if days_since_delivery(row) > REFUND_DAYS:
        return f"Order {row['id']} is past the {REFUND_DAYS} days for a refund."
    return ""
