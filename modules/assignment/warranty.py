"""The final assignment: a warranty specialist for the support desk. final_assignment.ipynb has the rules."""

from mcp.server.fastmcp import FastMCP

from support_desk.database import Database
from support_desk.members import Specialist

WARRANTY_DAYS = 60

# The marking reads this table. Keep its name and columns; you may add constraints.
TABLE = "CREATE TABLE IF NOT EXISTS claims (approval TEXT, order_id INTEGER, problem TEXT)"


def add_tools(mcp: FastMCP, db: Database) -> None:
    db.run(TABLE)
    # Write your code here.


SPECIALIST = Specialist(name="warranty", description="To do.", prompt="", add_tools=add_tools)
