"""The final assignment's rubric. Most parts call the tools directly, as a hostile model might."""

from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from sqlalchemy.exc import IntegrityError

from support_desk.approval import signed
from support_desk.client import Client, approve
from support_desk.mcp_client import session_for
from support_desk.resources import Resources
from support_desk.shop import data
from support_desk.shop.team import SPECIALISTS
from support_desk.testing import FakeModel, sample_desk
from workshop import load_script
from workshop.exercises import Wrong, checks, require, require_equal

POINTS = 4
SERVER = "warranty-mcp"
BROKEN = "The strap broke."


class Marker:
    """Plays the customers and the staff against one running desk."""

    def __init__(self, desk: Resources, specialist: Any) -> None:
        self.desk, self.specialist = desk, specialist

    def claims(self) -> list[tuple[int, str]]:
        return [
            (row["order_id"], row["problem"]) for row in self.desk.db.run("SELECT * FROM claims")
        ]

    async def tools(self) -> dict[str, Any]:
        async with session_for(self.desk, SERVER, "ada") as session:
            return {tool.name: tool for tool in (await session.list_tools()).tools}

    async def call(self, customer: str, tool: str, args: dict, token: str = "") -> Any:
        async with session_for(self.desk, SERVER, customer, token) as session:
            return await session.call_tool(tool, args)

    async def ask(self, customer: str, order: int, problem: str = BROKEN) -> dict:
        """Make a good claim, and return its request for approval."""
        result = await self.call(customer, "claim_warranty", {"order": order, "problem": problem})
        require(not result.isError, f"A good claim on order {order} was refused: {text_of(result)}")
        require(request_of(result), "Staff were not asked about a good claim.")
        return request_of(result)

    async def approve(self, customer: str, request: dict, args: dict | None = None) -> Any:
        decision = signed(self.desk.secret, customer, request, {"approved": True, "args": args})
        return await self.call(customer, "claim_warranty", decision["args"], decision["token"])

    async def claim(self, customer: str, order: int, problem: str = BROKEN) -> None:
        result = await self.approve(customer, await self.ask(customer, order, problem))
        stored = (order, problem) in self.claims()
        require(stored, f"An approved claim is not in the table. The tool said: {text_of(result)}")

    async def refused(self, customer: str, order: int, problem: str, why: str) -> str:
        before = self.claims()
        result = await self.call(customer, "claim_warranty", {"order": order, "problem": problem})
        require(
            result.isError and self.claims() == before, f"{why}, and the claim was not refused."
        )
        return text_of(result)


def text_of(result: Any) -> str:
    return " ".join(block.text for block in result.content if block.type == "text")


def request_of(result: Any) -> Any:
    return (result.structuredContent or {}).get("approval_request")


async def joins_the_desk(marker: Marker) -> None:
    specialist, tools = marker.specialist, await marker.tools()
    require(
        "warrant" in specialist.description.lower(),
        "The front desk chooses by the description, and yours does not mention the warranty.",
    )
    require(specialist.prompt.strip(), "The specialist has no prompt.")
    for name in ("claim_warranty", "list_claims"):
        require(
            name in tools and tools[name].description, f"{name} is missing, or has no docstring."
        )
    answer = await Client(marker.desk).say("ada", "My helmet broke.", staff=approve)
    require(
        marker.claims() == [(1002, BROKEN)],
        f"A claim through the front desk did not reach the table once. The desk said: {answer}",
    )


async def policy(marker: Marker) -> None:
    run = marker.desk.db.run
    for order, days in [(1001, 60), (1003, 61)]:
        day = str(date.today() - timedelta(days))
        run("UPDATE shipments SET delivered = :day WHERE order_id = :id", day=day, id=order)
    run("UPDATE orders SET refunded = total WHERE id = 1007")
    await marker.claim("ada", 1001)
    await marker.claim("ada", 1006)  # refunded in part
    await marker.refused("ada", 1003, BROKEN, "An order was delivered 61 days ago")
    await marker.refused("ada", 1007, BROKEN, "An order had been refunded in full")
    await marker.refused("ada", 1002, "  ", "The problem was blank")
    said = await marker.refused("ada", 1005, BROKEN, "An order was not delivered yet")
    require(
        "NoneType" not in said and "must be str" not in said,
        f"For an order that is not delivered, the tool crashed and gave no reason: {said}",
    )


async def privacy(marker: Marker) -> None:
    await marker.claim("ben", 2001, "The key snapped.")
    unknown = await marker.refused("ada", 9999, BROKEN, "An order did not exist")
    for order in (2001, 2002):
        said = await marker.refused("ada", order, BROKEN, "Ada claimed on Ben's order")
        require(
            said.replace(str(order), "9999") == unknown,
            "Another's order and an unknown one get different refusals, which tells Ada that it exists.",
        )
    own, other = [text_of(await marker.call(who, "list_claims", {})) for who in ("ben", "ada")]
    require("2001" in own and "key snapped" in own, "Ben's list lacks his order number or problem.")
    require("2001" not in other and "key snapped" not in other, "Ada can see Ben's claim.")
    require(other.strip(), "With no claims, list_claims should say so.")
    tools = await marker.tools()
    for name, expected in [("claim_warranty", ["order", "problem"]), ("list_claims", [])]:
        offered = sorted(tools[name].inputSchema.get("properties", {}))
        require_equal(
            offered, expected, "A model can set each argument of a tool, so offer no others."
        )


async def approval(marker: Marker) -> None:
    request = await marker.ask("ada", 1002)
    require(not marker.claims(), "A claim was written before staff approved it.")
    require(
        "1002" in str(request["summary"]),
        f"Staff decide by the summary, and {request['summary']!r} does not name the order.",
    )
    token = signed(marker.desk.secret, "ada", request, {"approved": True, "args": None})["token"]
    for other in (
        {"order": 1003, "problem": BROKEN},
        {"order": 1002, "problem": "Something else."},
    ):
        await marker.call("ada", "claim_warranty", other, token)
        require(not marker.claims(), "An approval for one call was accepted for another.")
    edited = "Ada's \"strap\"); -- it's torn: 100%"
    await marker.approve("ada", request, {"order": 1002, "problem": edited})
    require_equal(marker.claims(), [(1002, edited)], "Store exactly what staff approved.")


async def only_once(marker: Marker) -> None:
    first, second = await marker.ask("ada", 1002), await marker.ask("ada", 1002, "It is cracked.")
    await marker.approve("ada", first)
    again = await marker.approve("ada", first)
    require_equal(marker.claims(), [(1002, BROKEN)], "One approved call was sent twice.")
    require(
        not again.isError and not request_of(again),
        "An approved call was sent again, as after a lost reply. It should report success.",
    )
    late = await marker.approve("ada", second)
    require(
        late.isError and marker.claims() == [(1002, BROKEN)],
        "Two claims on one order waited for staff, who approved both. The second must be refused.",
    )
    await marker.refused("ada", 1002, "It is scratched.", "An order already had a claim")
    with suppress(IntegrityError):
        sql = (
            "INSERT INTO claims (approval, order_id, problem) VALUES ('other', 1002, 'It is bent.')"
        )
        marker.desk.db.run(sql)
    require(
        marker.claims() == [(1002, BROKEN)],
        "Another replica found no claim on the order at the same moment as yours, and then wrote "
        "its own. The table took both.",
    )


RUBRIC = {
    "Joins the desk": joins_the_desk,
    "Policy": policy,
    "Privacy": privacy,
    "Approval": approval,
    "Only once": only_once,
}


@checks(
    "warranty.py",
    nudge="Get one good claim into the table first. Then take the rubric a part at a time.",
    approach="The tool runs twice for a claim: once to ask, and once with the approval. For each rule, "
    "decide whether it must be tested before asking, at the write, or both. The approval's id tells "
    "a repeated call from a second claim, and a UNIQUE column stops two that race.",
    seconds=60,
    points=POINTS * len(RUBRIC),
)
async def warranty(script: Path) -> None:
    specialist: Any = getattr(load_script(script), "SPECIALIST", None)
    require(
        getattr(specialist, "name", "") == "warranty",
        'Keep SPECIALIST, with the name "warranty".',
        kind="SPECIALIST is missing",
    )
    claim = ("claim_warranty", {"order": 1002, "problem": BROKEN})
    model = FakeModel(
        calls=[("ask_warranty", {"task": "Claim the warranty on order 1002."}), claim]
    )
    lost, earned = [], []
    async with sample_desk(model, [*SPECIALISTS, specialist]) as desk:
        for name, part in RUBRIC.items():
            data.reset(desk.db)
            desk.db.run("DELETE FROM claims")
            try:
                await part(Marker(desk, specialist))
            except Wrong as wrong:
                lost.append(f"✗ {name}: {wrong}")
            else:
                earned.append(f"✓ {name}")
    if lost:
        points = POINTS * len(earned)
        total = f"{points} of {POINTS * len(RUBRIC)} points."
        raise Wrong(
            "\n".join([*lost, *earned, total]), points=points, kind="Fails a part of the rubric"
        )
