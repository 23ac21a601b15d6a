"""Agents that are served in other ways than ours: older cards, REST, early replies and approvals."""

import json

import pytest
from a2a.server.request_handlers import DefaultRequestHandler
from langchain.agents.middleware import HumanInTheLoopMiddleware
from support.other_agents import CARD, serving

from workshop import WorkshopError, connect


class EndsItsStreamEarly(DefaultRequestHandler):
    async def on_message_send_stream(self, params, context):
        params.configuration.return_immediately = True
        yield await self.on_message_send(params, context)


@pytest.mark.parametrize(
    ("options", "ending"),
    [
        ({"streams": False}, ""),
        ({"handler": EndsItsStreamEarly}, ""),
        ({"path": "/.well-known/agent.json"}, ""),
        ({}, CARD),
        ({"binding": "HTTP+JSON"}, ""),
    ],
    ids=["no stream", "short stream", "older card", "card's address", "rest"],
)
async def test_it_answers(options, ending):
    with serving(**options) as url:
        answer = await (await connect(url + ending)).ask("Go.")
    assert (answer.state, answer.text) == ("completed", "Paid 5.")


@pytest.mark.parametrize(
    ("options", "said"), [({"binding": "GRPC"}, "offers GRPC"), ({"path": "/card"}, "status 404")]
)
async def test_it_says_what_it_found(options, said):
    with serving(**options) as url, pytest.raises(WorkshopError, match=said):
        await connect(url)


EDIT = {"type": "edit", "edited_action": {"name": "pay", "args": {"cents": 2}}}


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("Approve.", "Paid 5."),
        ("No, too much", "too much"),
        (json.dumps({"decisions": [EDIT]}), "Paid 2."),
    ],
    ids=["approve", "reject", "edit"],
)
async def test_approval_middleware_behind_our_executor(reply, said):
    with serving(middleware=[HumanInTheLoopMiddleware({"pay": True})]) as url:
        remote = await connect(url)
        asked = await remote.ask("Go.")
        assert (asked.state, asked.text[:24]) == ("input_required", "May I run pay(cents=5)? ")
        unclear = await remote.ask("yes, but less", task_id=asked.task_id)
        assert (unclear.state, unclear.text) == (asked.state, asked.text)
        answer = await remote.ask(reply, task_id=asked.task_id)
    assert said in answer.text and ("Paid" in answer.text) == ("Paid" in said)
