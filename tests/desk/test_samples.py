"""The demo with no model set. tests/models checks that the course's recording is not stale."""

import json

import pytest
from support.provider import in_turn, provider, saying, use, well_behaved

from support_desk.client import Client, approve, edit, reject
from support_desk.demo import reset
from support_desk.shop.team import SPECIALISTS
from support_desk.testing import sample_desk
from workshop.models import Reply
from workshop.system import desk_samples
from workshop.system.desk import configured_model

pytestmark = pytest.mark.slow


async def models_and_answer(desk, text, staff):
    await reset(desk)
    answer = await Client(desk).say("ada", text, staff)
    spans = desk.db.run("SELECT model FROM spans WHERE name = 'chat' ORDER BY started")
    return [span["model"] for span in spans], answer


async def test_a_sample_plays_whatever_staff_decide_and_other_words_go_to_the_practice_model():
    async with sample_desk(desk_samples.recorded_or_practice()) as desk:
        for staff, said in [(approve, "$45.00"), (reject, "declined"), (edit(amount=7), "$7.00")]:
            models, answer = await models_and_answer(desk, "Refund order 1002.", staff)
            assert models == ["SmolLM3-3B, recorded"] * 2 and said in answer
        models, answer = await models_and_answer(desk, "Refund $2 on order 1001.", approve)
        assert set(models) == {"practice"} and answer == "Refunded $2.00 on order 1001."


async def test_the_users_own_recording_plays_only_to_what_it_answered(course, monkeypatch):
    monkeypatch.setattr(desk_samples, "SAMPLES", {"ada": ["Refund order 1006."]})
    monkeypatch.setenv("WORKSHOP_RECORD", "")
    filled = saying(Reply('{"requests": [{"wants": "…", "intent": "refund", "order": "1006"}]}'))
    with provider(in_turn(filled, well_behaved)) as server:
        use(course, server.url)
        await desk_samples.record_samples(print)
    async with sample_desk(desk_samples.recorded_or_practice()) as desk:
        models, answer = await models_and_answer(desk, "Refund order 1006.", approve)
        assert models == ["m, recorded"] * 2 and "$20.00" in answer
        models, answer = await models_and_answer(desk, "Refund $7 on order 1006.", approve)
        assert set(models) == {"practice"} and "$7.00" in answer


async def test_the_warm_up_sends_each_agents_prompt(course):
    asks = [("lookup", "1005"), ("refund", "1001")]
    form = {"requests": [{"wants": "", "intent": kind, "order": order} for kind, order in asks]}
    with provider(in_turn(saying(Reply(json.dumps(form))), well_behaved)) as server:
        use(course, server.url)
        await desk_samples.warm_up(configured_model())
    prompts = {request.body["messages"][0]["content"] for request in server.seen}
    assert len(prompts) == 3 and {member.prompt for member in SPECIALISTS} < prompts
