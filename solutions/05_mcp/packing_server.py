"""An MCP server with a slow tool, which reports its progress and can be cancelled."""

import asyncio

from mcp.server.fastmcp import Context, FastMCP

mcp = FastMCP("packing")
shelf = {"crates": 1000}
one_at_a_time = asyncio.Lock()


async def take_crate() -> None:
    """Take one crate off the shelf, slowly."""
    await asyncio.sleep(0.1)
    shelf["crates"] -= 1


def put_back(crates: int) -> None:
    shelf["crates"] += crates


async def pack_order(crates: int, ctx: Context) -> None:
    """Take this many crates, reporting each. If cancelled, put back those already taken."""
    # BEGIN SOLUTION
    taken = 0
    try:
        while taken < crates:
            await take_crate()
            taken += 1
            await ctx.report_progress(taken, crates)
    except asyncio.CancelledError:
        put_back(taken)
        raise
    # END SOLUTION


@mcp.tool()
async def pack(crates: int, ctx: Context) -> str:
    """Pack an order of crates."""
    async with one_at_a_time:
        await pack_order(crates, ctx)
    return f"Packed {crates} crates."


@mcp.tool()
async def in_stock() -> int:
    """Count the crates on the shelf, once any packing has ended."""
    async with one_at_a_time:
        return shelf["crates"]


if __name__ == "__main__":
    mcp.run()
