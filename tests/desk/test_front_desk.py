"""What the front desk does with a filled form. Each reading here is scripted."""

import pytest
from support.provider import provider

from support_desk import inbox
from support_desk.app import running
from support_desk.client import Client, approve
from support_desk.database import Database
from support_desk.members import Specialist
from support_desk.model import configured_model
from support_desk.reading import Call, Chat, HandOver
from support_desk.settings import Settings
from support_desk.shop import data, form, orders
from support_desk.shop.team import SPECIALISTS, quote_history
from support_desk.testing import FakeModel, sample_desk
from workshop import chat_model
from workshop.exercises import WatchedModel


@pytest.fixture
def db(tmp_path):
    data.reset(db := Database(tmp_path / "shop.db"))
    yield db
    db.engine.dispose()


def steps(db, message, **request):
    chat = Chat(db, "ada", message, "", ["I ride a tandem"], {"warranty": "Claims."})
    return form.steps(
        form.schema(chat).model_validate({"requests": [{"wants": "", **request}]}), chat
    )


HOW_MUCH = "How much would you like back on order {}?"


def refund(task):
    return Call("ask_refunds", {"task": task})


@pytest.mark.parametrize(
    ("request_", "step"),
    [
        ({"intent": "refund", "order": "helmet"}, refund("Refund order 1002.")),
        ({"intent": "refund", "order": "2002"}, refund("Refund order 2002.")),
        ({"intent": "refund", "order": "bell", "amount": "$2.5"}, refund("Refund $2.50 on order 1001.")),
        ({"intent": "refund", "order": "pump", "amount": "50%"}, refund("Refund $15.00 on order 1006.")),
        ({"intent": "refund", "order": "bell", "amount": "1/3"}, refund("Refund $1.67 on order 1001.")),
        ({"intent": "lookup", "order": "bell"}, Call("ask_orders", {"task": "Track order 1001."})),
        ({"intent": "refund", "order": "bell", "amount": "part"}, HOW_MUCH.format(1001)),
        ({"intent": "refund", "order": "2002", "amount": "5%"}, HOW_MUCH.format(2002)),
        ({"intent": "recall"}, "You told me:\nI ride a tandem"),
        ({"intent": "warranty"}, HandOver("warranty")),
        ({"intent": "other", "order": "helmet"}, form.HELP),
    ],
)  # fmt: skip
def test_each_request_has_its_step(db, request_, step):
    assert steps(db, "About 2002.", **request_) == [step]


def test_it_asks_when_the_order_is_missing_or_could_be_two(db):
    assert steps(db, "", intent="refund")[0].startswith("Which order do you mean?\nOrder 1001")
    db.run("UPDATE orders SET item = 'bell' WHERE id = 1002")
    assert steps(db, "", intent="refund", order="bell") == [
        "Which order do you mean?\n"
        "Order 1001: bell, $5.00, delivered to the front porch 3 days ago\n"
        "Order 1002: bell, $45.00, delivered to the front porch 5 days ago"
    ]


@pytest.mark.parametrize("order", ["12345", "1003", "cargo bike", "1200"])
def test_the_form_has_no_place_for_an_order_that_nobody_named(db, order):
    with pytest.raises(ValueError, match="order"):
        steps(db, "I want $1200 back.", intent="refund", order=order)


@pytest.mark.parametrize(
    ("message", "refunded"), [("Pay me.", []), ("The Bell and the hat.", [1001, 1002])]
)
def test_the_model_may_guess_at_one_item_to_refund_but_not_at_two(db, message, refunded):
    chat = Chat(db, "ada", message, "", [], {})
    requests = [{"wants": "", "intent": "refund", "order": item} for item in ("bell", "helmet")]
    found = form.steps(form.schema(chat)(requests=requests), chat)
    calls = [step for step in found if isinstance(step, Call)]
    assert calls == [refund(f"Refund order {order}.") for order in refunded]
    assert calls or found[0].startswith("Which order")


def test_the_history_leaves_out_the_offer_of_a_refund_and_the_orders_note(db):
    answer = orders.describe(orders.own_order(db, "ada", 1007))
    assert "can be refunded" in answer and "ASSISTANT" in answer
    assert quote_history([("Where is it?", answer)]).endswith("to the mailbox 2 days ago.")


async def test_a_specialist_makes_dependent_calls_after_a_hand_over():
    done = []

    def add_tools(mcp, db):
        mcp.add_tool(lambda: done.append("find") or "Device 7", "find_device")
        mcp.add_tool(lambda device: done.append(device) or "Wiped.", "wipe_device")

    calls = [
        ("Reading", {"requests": [{"wants": "…", "intent": "devices"}]}),
        ("ask_refunds", {"task": "This tool is not on offer after the hand-over."}),
        ("refund", {"order": 1002}),
        ("ask_devices", {"task": "Wipe it."}),
        ("find_device", {}),
        ("wipe_device", {"device": "seven"}),
    ]
    team = [*SPECIALISTS, Specialist("devices", "Wipe a lost device.", "", add_tools)]
    async with sample_desk(FakeModel(calls=calls), team) as desk:
        assert await Client(desk).say("ada", "I lost it.", approve) == "Device 7\nWiped."
        assert done == ["find", "seven"] and desk.db.run("SELECT * FROM approvals") == []


@pytest.mark.parametrize(("tokens", "remembered"), [(1000, 5), (50, 2), (1, 1)])
async def test_the_conversation_is_remembered_by_a_token_budget(tmp_path, tokens, remembered):
    watched = WatchedModel(['{"requests": [{"wants": "…", "intent": "recall"}]}'], repeat=True)
    async with running(watched.model, Settings(tmp_path, history_tokens=tokens)) as desk:
        for n in range(6):
            inbox.add_turn(desk.db, "ada", str(n), f"Message {n} is about this long.", n == 1)
            desk.db.run("UPDATE turns SET done = 1, answer = 'A short answer.'")
        await Client(desk).say("ada", "And now?")
    shown = watched.requests[-1]["messages"][-1]["content"]
    assert [n for n in range(6) if f"Message {n}" in shown] == list(range(6 - remembered, 6))


@pytest.mark.slow
async def test_the_practice_model_raises_no_refund_on_words_that_it_cannot_read():
    async with sample_desk(chat_model()) as desk:
        for text in [
            "Is order 1003 eligible for a refund?",
            "Please don't refund order 1003, just tell me where it is",
            "Refund twenty dollars on order 1003",
            "Refund 10% of order 1003",
            "Refund orders 1001 and 1002",
            "My bell is broken",
        ]:
            assert "I am the practice model" in await Client(desk).say("ada", text, approve), text
        assert desk.db.run("SELECT * FROM approvals") == []


def test_openai_gets_the_responses_api_unstored_and_other_servers_chat_completions(monkeypatch):
    monkeypatch.setenv("DESK_MODEL", "openai:m")
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    body = configured_model()._get_request_payload("Hello")
    assert body["store"] is False and "input" in body
    with provider() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert "messages" in configured_model()._get_request_payload("Hello")
