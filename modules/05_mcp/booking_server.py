"""An MCP server with a tool that asks the user a question before it acts."""

from mcp.server.fastmcp import Context, FastMCP
from pydantic import BaseModel

mcp = FastMCP("booking")
bookings: list[str] = []


class Party(BaseModel):
    people: int


class Confirmation(BaseModel):
    sure: bool


@mcp.tool()
async def book_table(time: str, ctx: Context) -> str:
    """Book a table."""
    answer = await ctx.elicit(f"For how many people, at {time}?", Party)
    if answer.action != "accept":
        return "Nothing was booked: the user did not answer."
    bookings.append(time)
    return f"Booked for {answer.data.people} at {time}."


@mcp.tool()
async def drop_booking(time: str, ctx: Context) -> str:
    """Drop a booking, if the user confirms."""
    if time not in bookings:
        raise ValueError(f"There is no booking at {time}.")
    raise NotImplementedError  # Replace this line with your code.


@mcp.tool()
def list_bookings() -> str:
    """List the times that are booked."""
    return ", ".join(bookings) or "There are no bookings."


if __name__ == "__main__":
    mcp.run()
