from itertools import product

import pytest
from support.provider import provider, use

from support_desk.client import Client, approve, edit, reject
from support_desk.shop.team import SAMPLES
from support_desk.testing import sample_desk
from support_desk.web import reset
from workshop import WorkshopError
from workshop.exercises.kit.checks import WatchedModel
from workshop.system import desk_samples

pytestmark = pytest.mark.slow


async def test_the_shipped_recording_plays_every_sample():
    async with sample_desk(desk_samples.recorded_or_practice(desk_samples.SHIPPED)) as desk:
        for customer, texts in SAMPLES.items():
            for text, staff in product(texts, [approve, reject]):
                await reset(desk)
                await Client(desk).say(customer, text, staff)
                spans = desk.db.run("SELECT model FROM spans WHERE name = 'chat'")
                assert {span["model"] for span in spans} == {"local:SmolLM3-3B, recorded"}, (
                    f"{text!r} is stale. See Recordings in docs/authoring.md."
                )


async def test_earlier_turns_are_quoted_and_never_shown_as_the_models_own():
    watched = WatchedModel(["Which order?"], repeat=True)
    async with sample_desk(watched.model) as desk:
        for text in ["I want a refund.", "Order 1001."]:
            await Client(desk).say("ada", text)
    assert [(m["role"], m["content"]) for m in watched.requests[-1]["messages"][1:]] == [
        ("user", "Earlier in this chat:\nCustomer: I want a refund.\nFront desk: Which order?"),
        ("user", "Order 1001."),
    ]


async def test_a_recorded_reply_is_played_only_to_what_it_answered(course, monkeypatch):
    monkeypatch.setattr(desk_samples, "SAMPLES", {"ada": ["Refund order 1002."]})
    monkeypatch.setenv("WORKSHOP_RECORD", "")
    with provider() as server:
        use(course, server.url)
        await desk_samples.record_samples(print)
    recorded, path = "openai:m, recorded", desk_samples.recording_path()
    async with sample_desk(desk_samples.recorded_or_practice(path)) as desk:
        for text, staff, models, answer in [
            ("Refund order 1002.", approve, [recorded] * 3, "Refunded $45.00"),
            ("Refund order 1002.", reject, [recorded] * 3, "Staff declined"),
            ("Refund order 1002.", edit(amount=7), [recorded, recorded, "practice"], "$7.00"),
            ("Refund order 1001.", approve, ["practice"] * 3, "Refunded $5.00"),
        ]:
            await reset(desk)
            assert answer in await Client(desk).say("ada", text, staff)
            spans = desk.db.run("SELECT model FROM spans WHERE name = 'chat' ORDER BY started")
            assert [span["model"] for span in spans] == models
    path.write_text("{}")
    with pytest.raises(WorkshopError, match="damaged"):
        desk_samples.recorded_or_practice(path)
