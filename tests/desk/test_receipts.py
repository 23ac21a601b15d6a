"""What a customer is told was done comes from the database, whatever a model says or fails to."""

from dataclasses import replace

import pytest

from support_desk import memory
from support_desk.client import Client, approve
from support_desk.mcp_server import customer_of
from support_desk.members import Specialist
from support_desk.shop.team import SPECIALISTS
from support_desk.testing import FakeModel, sample_desk
from workshop import scripted

REFUND = [("ask_refunds", {"task": "Refund it."}), ("refund", {"order": 1002})]
SECRET = "deployment prod-eu-7 at 10.0.0.5"


class FailsAfterAResult(FakeModel):
    def _generate(self, messages, *args, **options):
        if messages[-1].type == "tool":
            raise RuntimeError(SECRET)
        return super()._generate(messages, *args, **options)


@pytest.mark.parametrize("return_direct", [True, False])
async def test_a_paid_refund_is_reported_though_the_models_last_call_fails(return_direct):
    team = [replace(SPECIALISTS[1], return_direct=return_direct)]
    async with sample_desk(FailsAfterAResult(calls=REFUND), team) as desk:
        answer = await Client(desk).say("ada", "Refund my helmet.", approve)
        assert "has been done" in answer and "could not" not in answer
        assert await Client(desk).receipt("ada") == "Refunded $45.00 on order 1002."


async def test_a_refund_that_a_model_only_claims_is_contradicted():
    async with sample_desk(scripted(["I have refunded $45."], repeat=True)) as desk:
        assert await Client(desk).say("ada", "Refund my helmet.") == "I have refunded $45."
        assert await Client(desk).receipt("ada") == "Nothing was changed."


@pytest.mark.parametrize(
    ("sql", "fails", "receipt"),
    [
        ("UPDATE orders SET note = 'x' WHERE customer = :name", False, "Noted."),
        ("UPDATE orders SET note = 'x' WHERE customer = :name", True, "Ran note()."),
        ("UPDATE orders SET note = :name WHERE id = 0", False, "Nothing was changed."),
        ("SELECT * FROM orders WHERE customer = :name", True, "Nothing was changed."),
    ],
)
async def test_any_tools_write_is_on_the_receipt_and_its_errors_are_not(sql, fails, receipt):
    def add_tools(mcp, db):
        @mcp.tool()
        def note() -> str:
            db.run(sql, name=customer_of(mcp.get_context()))
            if fails:
                raise OSError(SECRET)
            return "Noted."

    model = FakeModel(calls=[("ask_notes", {"task": "Note it."}), ("note", {})])
    async with sample_desk(model, [Specialist("notes", "Notes.", "", add_tools)]) as desk:
        assert SECRET not in await Client(desk).say("ada", "Note it.")
        assert await Client(desk).receipt("ada") == receipt
        assert bool(desk.db.run("SELECT 1 FROM spans WHERE output LIKE '%prod-eu%'")) == fails


async def test_a_providers_error_reaches_staff_and_not_the_customer():
    class BrokenSpecialist(FakeModel):
        def _generate(self, messages, *args, **options):
            if "refund" in options["names"]:
                raise RuntimeError(SECRET)
            return super()._generate(messages, *args, **options)

    async with sample_desk(BrokenSpecialist(calls=REFUND)) as desk:
        answer = await Client(desk).say("ada", "Refund my helmet.")
        assert "specialist stopped" in answer and "prod-eu" not in answer
        [span] = desk.db.run("SELECT * FROM spans WHERE name LIKE 'send_message%'")
        assert span["output"] == f"Error: {SECRET}"


async def test_a_fact_is_kept_or_refused_and_never_dropped(monkeypatch):
    monkeypatch.setattr(memory, "MAX_FACTS", 13)
    async with sample_desk(FakeModel(calls=[("remember", {"fact": "One more."})])) as desk:
        for customer, count in [("ada", 12), ("ben", 13)]:
            for n in range(count):
                await desk.store.aput(memory.namespace(customer), str(n), {"text": str(n)})
        assert await Client(desk).say("ada", "Remember.") == "Remembered."
        assert await Client(desk).receipt("ada") == "Remembered: One more."
        assert len(await memory.recall_facts(desk.store, "ada")) == 13
        assert "was not saved" in await Client(desk).say("ben", "Remember.")
        assert await Client(desk).receipt("ben") == "Nothing was changed."
