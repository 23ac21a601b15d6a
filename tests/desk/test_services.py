"""The desk's services at their own edges. template/tests has the guarantees from end to end."""

import asyncio

import pytest
from a2a.types import TaskState
from a2a.utils.errors import A2AError

from support_desk import approval, inbox
from support_desk.app import running
from support_desk.client import Client, approve
from support_desk.delegation import read_reply, send_message
from support_desk.demo import reset
from support_desk.mcp_client import session_for
from support_desk.settings import Settings
from support_desk.shop.team import SPECIALISTS
from support_desk.testing import FakeModel
from support_desk.tokens import sign_token
from workshop import call, chat_model, scripted


def paid(desk):
    return [tuple(row.values()) for row in desk.db.run("SELECT order_id, cents FROM refunds")]


async def test_an_approval_is_good_for_one_call_by_one_customer(tmp_path):
    async with running(chat_model(), Settings(tmp_path)) as desk:
        args = {"order": 1002, "amount": 10}

        async def refund(secret=desk.secret, customer="ada", tool="refund", **changes):
            request, decision = {"id": "a", "tool": tool}, {"approved": True, "args": args}
            token = approval.signed(secret, customer, request, decision)["token"]
            async with session_for(desk, "refunds-mcp", "ada", token) as session:
                return (await session.call_tool("refund", args | changes)).content[0].text

        wrong = [{"secret": "x" * 32}, {"customer": "ben"}, {"tool": "other"}, {"amount": 11}]
        for change in [*wrong, {"order": 1003}]:
            assert await refund(**change) == "Staff must approve this first."
        assert paid(desk) == []
        assert [await refund(), await refund()] == ["Refunded $10.00 on order 1002."] * 2
        assert paid(desk) == [(1002, 1000)]


async def test_each_service_wants_its_own_token_and_the_api_refuses_bad_input(tmp_path):
    async with running(chat_model(), Settings(tmp_path)) as desk:
        async with desk.http(sign_token(desk.secret, "chat", "ada")) as http:
            http.base_url = desk.url
            for path in ("api/staff/approvals/a", "refunds-agent", "refunds-mcp/", "front-desk"):
                assert (await http.post(path, json={})).status_code == 401
            assert [(await http.get(path)).status_code for path in ("", "api/demo")] == [404, 404]
            for body in ("{", "[]", '{"id": "a", "text": " "}', '{"id": "a", "text": "\\ud800"}'):
                assert (await http.post("api/chat/", content=body)).status_code == 400
            assert (await http.post("api/chat/", content="a" * 200_000)).status_code == 413
        refunds = SPECIALISTS[1]
        paused = await send_message(desk, refunds, "ada", "Refund order 1002.")
        assert paused.status.state == TaskState.TASK_STATE_INPUT_REQUIRED
        with pytest.raises(A2AError, match="not found"):
            await send_message(desk, refunds, "ben", "{}", paused.id)


@pytest.mark.slow
async def test_two_refunds_in_one_turn_are_decided_apart_and_cannot_pass_the_total(tmp_path):
    asks = [call("ask_refunds", task=f"Refund ${n} on order 1002") for n in (30, 25, 5)]
    async with running(scripted({"Go": [asks, "Done."]}), Settings(tmp_path), form=None) as desk:

        def staff(request):
            return {"approved": request["args"]["amount"] != 5}

        assert await Client(desk).say("ada", "Go", staff) == "Done."
        assert paid(desk) in ([(1002, 3000)], [(1002, 2500)])


@pytest.mark.slow
async def test_a_decision_waits_for_a_specialist_that_is_down(tmp_path):
    async with running(chat_model(), Settings(tmp_path, lease_seconds=2)) as desk:
        client = Client(desk)
        await client.wait("ada", turn := await client.send("ada", "Refund order 1001."))
        desk.settings.urls["refunds-agent"] = f"{desk.url}/down"
        [request] = await client.approvals(turn)
        await client.decide(request["id"], approve(request))
        async with asyncio.timeout(90):
            while not desk.db.run("SELECT 1 FROM turns WHERE answer LIKE 'Waiting for the%'"):
                await asyncio.sleep(0.05)
            assert "specialist is down" in await client.say("ben", "Refund order 2001.")
            *_, span = desk.db.run("SELECT output FROM spans WHERE name LIKE 'send_message%'")
            assert "/down/refunds-agent/" in span["output"] and "404" in span["output"]
            desk.settings.urls.clear()
            assert (await client.wait("ada", turn))["answer"] == "Refunded $5.00 on order 1001."


async def test_a_failed_task_says_why(tmp_path):
    class Broken(FakeModel):
        def _generate(self, *args, **options):
            raise RuntimeError("The quota is used up.")

    async with running(Broken(calls=[]), Settings(tmp_path)) as desk:
        failed = await send_message(desk, SPECIALISTS[0], "ada", "List the orders.")
        assert read_reply(failed)["text"] == "Error: the specialist failed. The quota is used up."


async def test_a_tool_that_never_accepts_its_approval_is_named_and_does_not_hang(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("support_desk.client.MAX_PAUSES", 2)
    monkeypatch.setattr("support_desk.shop.refunds.approval_id", lambda *_: None)
    model = FakeModel(calls=[("ask_refunds", {"task": "Refund."}), ("refund", {"order": 1002})])
    async with running(model, Settings(tmp_path)) as desk:
        with pytest.raises(RuntimeError, match="same name and args"):
            await Client(desk).say("ada", "Refund it.", approve)
        assert paid(desk) == []


async def test_the_card_gives_the_public_address(tmp_path):
    settings = Settings(tmp_path, public_url="https://shop.test/help/")
    async with running(chat_model(), settings) as desk, desk.http("none") as http:
        card = (await http.get(f"{desk.url}/front-desk/.well-known/agent-card.json")).json()
    assert card["supportedInterfaces"][0]["url"] == "https://shop.test/help/front-desk/"


async def test_the_demos_orders_never_age_and_a_reset_leaves_no_card(tmp_path):
    async with running(chat_model(), Settings(tmp_path, demo=True)) as desk:
        desk.db.run("UPDATE shipments SET delivered = '2020-01-01'")
        async with desk.http("none") as http:
            await http.get(f"{desk.url}/api/demo")
        turn = await Client(desk).send("ada", "Refund order 1002.")
        assert (await Client(desk).wait("ada", turn))["waiting"]
        await reset(desk)
        inbox.add_approval(desk.db, {"id": turn}, {"id": "from a turn that was still running"})
        assert desk.db.run("SELECT * FROM approvals") == []


async def test_every_turn_of_a_long_conversation_can_be_read(tmp_path):
    async with running(chat_model(), Settings(tmp_path)) as desk:
        for n in range(60):
            inbox.add_turn(desk.db, "ada", str(n), str(n), False)
        desk.db.run("UPDATE turns SET done = 1")
        async with desk.http(sign_token(desk.secret, "chat", "ada")) as http:
            pages = [
                (await http.get(f"{desk.url}/api/chat/{q}")).json() for q in ("", "?limit=100")
            ]
    assert [(len(page["turns"]), page["more"]) for page in pages] == [(50, True), (60, False)]
