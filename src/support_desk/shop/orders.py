"""The orders server's tools. They only read, and only the caller's own orders."""

from mcp.server.fastmcp import Context, FastMCP

from support_desk.database import Database, Row
from support_desk.mcp_server import customer_of
from support_desk.shop.data import dollars
from support_desk.shop.policy import days_since_delivery, why_not_refundable

PAGE_SIZE = 5


def own_order(db: Database, customer: str, order: int) -> Row:
    """The order with its shipment. Another customer's looks just like one that does not exist."""
    sql = """SELECT * FROM orders JOIN shipments ON order_id = id
    WHERE id = :order AND customer = :customer"""
    if rows := db.run(sql, order=order, customer=customer):
        return rows[0]
    raise ValueError(f"You have no order {order}.")


def page_of_orders(db: Database, customer: str, page: int) -> str:
    """A line for each order on this page, then a pointer to the next page if there is one."""
    if page < 1:
        raise ValueError("Pages start at 1.")
    sql = "SELECT * FROM orders WHERE customer = :customer ORDER BY id LIMIT :limit OFFSET :skip"
    rows = db.run(sql, customer=customer, limit=PAGE_SIZE + 1, skip=(page - 1) * PAGE_SIZE)
    lines = [f"Order {r['id']}: {r['item']}, {dollars(r['total'])}" for r in rows[:PAGE_SIZE]]
    if len(rows) > PAGE_SIZE:
        lines.append(f"More on page {page + 1}.")
    return "\n".join(lines) or "No orders on this page."


def whereabouts(row: Row) -> str:
    if not row["delivered"]:
        return f"on its way, at the {row['place']}"
    days = days_since_delivery(row)
    when = {0: "today", 1: "yesterday"}.get(days, f"{days} days ago")
    return f"delivered to the {row['place']} {when}"


def describe(row: Row) -> str:
    """All that a customer may ask about an order, so that one tool answers every such question."""
    order = f"Order {row['id']} ({row['item']}, {dollars(row['total'])})"
    facts = [f"{order} {'was' if row['delivered'] else 'is'} {whereabouts(row)}."]
    if row["refunded"]:
        facts.append(f"{dollars(row['refunded'])} has been refunded.")
    if left := row["total"] - row["refunded"]:
        facts.append(why_not_refundable(row) or f"Up to {dollars(left)} can be refunded.")
    if row["note"]:
        facts.append(f"Note: {row['note']}")
    return " ".join(facts)


def add_tools(mcp: FastMCP, db: Database) -> None:
    @mcp.tool()
    def list_orders(ctx: Context, page: int = 1) -> str:
        """List the orders, to find an item's order number."""
        return page_of_orders(db, customer_of(ctx), page)

    @mcp.tool()
    def track_order(ctx: Context, order: int) -> str:
        """Track where an order is, by its number."""
        return describe(own_order(db, customer_of(ctx), order))
