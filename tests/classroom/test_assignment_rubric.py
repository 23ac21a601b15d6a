"""The final assignment's rubric, against a full answer and against one fault at a time.

.gitattributes keeps this file out of an archive of the course.
"""

import re

import pytest
from support.classroom import rows_of
from support.processes import workshop

from workshop.exercises.catalogue import find_exercise
from workshop.exercises.judge import judge

ASSIGNMENT = find_exercise("warranty.py")

TOOLS = '''from datetime import date
    from mcp.server.fastmcp import Context
    from support_desk.mcp_server import approval_id, ask_approval, customer_of
    from support_desk.shop.orders import own_order

    @mcp.tool(structured_output=False)
    def claim_warranty(ctx: Context, order: int, problem: str):
        """Claim the warranty on an order."""
        row = own_order(db, customer_of(ctx), order)
        if not row["delivered"]:
            raise ValueError("It is not delivered yet.")
        if (date.today() - date.fromisoformat(row["delivered"])).days > WARRANTY_DAYS:
            raise ValueError("The warranty has ended.")
        if row["refunded"] == row["total"] or not problem.strip():
            raise ValueError("It was refunded, or no problem was given.")
        args = {"order": order, "problem": problem}
        approval = approval_id(ctx, "claim_warranty", args)
        if approval:
            new = "NOT EXISTS (SELECT 1 FROM claims WHERE order_id = :order)"
            db.run(f"INSERT INTO claims SELECT :id, :order, :problem WHERE {new}", id=approval, **args)
        for claim in db.run("SELECT * FROM claims WHERE order_id = :order", order=order):
            if claim["approval"] == approval:
                return "Claimed."
            raise ValueError("It has a claim already.")
        return ask_approval("claim_warranty", args, f"Warranty on order {order}")

    @mcp.tool()
    def list_claims(ctx: Context) -> str:
        """List the warranty claims."""
        sql = "SELECT order_id, problem FROM claims JOIN orders ON id = order_id WHERE customer = :who"
        return str(db.run(sql, who=customer_of(ctx)) or "There are none.")'''
ANSWER = (
    ASSIGNMENT.solution.replace("# Write your code here.", TOOLS)
    .replace(
        'description="To do.", prompt=""', 'description="Claim a warranty.", prompt="Use one tool."'
    )
    .replace("order_id INTEGER", "order_id INTEGER UNIQUE")
)
ALL = {"Joins the desk", "Policy", "Privacy", "Approval", "Only once"}


@pytest.mark.mistakes
@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("", "", set()),
        ("Claim a warranty.", "Helps.", {"Joins the desk"}),
        ("> WARRANTY_DAYS", ">= WARRANTY_DAYS", {"Policy"}),
        (" WHERE customer = :who", "", {"Privacy"}),
        (":order, :problem WHERE", ":order, '{problem}' WHERE", {"Approval"}),
        (" WHERE {new}", "", {"Only once"}),
        (" UNIQUE", "", {"Only once"}),
        ('f"Warranty on order {order}"', '""', {"Approval"}),
        ('approval_id(ctx, "claim_warranty", args)', '"no need"', ALL - {"Joins the desk"}),
        ('if not row["delivered"]:', "if True:", ALL),
    ],
)
def test_a_fault_costs_its_own_part(tmp_path, old, new, lost):
    assert old in ANSWER
    (script := tmp_path / "warranty.py").write_text(ANSWER.replace(old, new), "utf-8")
    verdict = judge(ASSIGNMENT, script)
    assert set(re.findall("✗ (.*?):", verdict.message)) == lost, verdict.message
    assert (verdict.status == "passed", verdict.points) == (not lost, 20 - 4 * len(lost))


@pytest.mark.slow
def test_grade_gives_its_points(course):
    (course / "modules" / ASSIGNMENT.file).write_text(ANSWER.replace(" WHERE {new}", ""), "utf-8")
    row = rows_of(workshop("grade", course.parent).stdout)[course.name]
    assert (row["warranty.py"], row["warranty.py points"], row["chat"]) == ("failed", "16", "todo")
