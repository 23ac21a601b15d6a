import asyncio
import contextlib
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import count
from pathlib import Path

import httpx
import pytest
from support.postgres import postgres

from support_desk import inbox
from support_desk.client import Client, approve
from support_desk.demo import reset
from support_desk.memory import recall_facts
from support_desk.resources import open_resources
from support_desk.settings import Settings
from support_desk.shop.refunds import pay_once
from workshop import start

REPLICA = Path(__file__).parents[1] / "support/desk_replica.py"
PAID = 16
"""The step at which the money has moved, and nothing else knows of it yet."""


@pytest.mark.parametrize(
    "every_step",
    [pytest.param(False, marks=pytest.mark.slow), pytest.param(True, marks=pytest.mark.repeats)],
)
async def test_a_kill_at_any_step_pays_what_was_approved_once(tmp_path, every_step):
    countdown, left_behind = tmp_path / "step", {}
    server = await start(REPLICA, str(tmp_path), "", str(countdown))
    async with open_resources(None, Settings(data=tmp_path), "") as desk:
        db = desk.db
        for step in count() if every_step else [PAID]:
            await reset(desk)
            countdown.write_text(str(step))
            inbox.add_turn(db, "ada", str(step), "Refund it.", new_chat=True)
            async with asyncio.timeout(180):
                while not inbox.turns_of(db, "ada")[0]["done"]:
                    if not server.running:
                        left_behind[step] = len(db.run("SELECT * FROM refunds"))
                        server = await server.respawn().ready()
                    for request in inbox.open_approvals(db):
                        inbox.decide(db, request["id"], {"approved": True, "args": None}, "test")
                    await asyncio.sleep(0.1)
            [asked] = db.run("SELECT * FROM approvals")
            cents = json.loads(asked["request"])["args"]["amount"] * 100
            payment = {"approval": asked["id"], "order_id": 1003, "cents": cents}
            assert db.run("SELECT * FROM refunds") == [payment], step
            assert db.run("SELECT refunded FROM orders WHERE id = 1003") == [{"refunded": cents}]
            assert inbox.turns_of(db, "ada")[0]["answer"].startswith("Refunded"), step
            receipt = f"Refunded ${cents / 100:.2f} on order 1003."
            assert inbox.turns_of(db, "ada")[0]["receipt"] == receipt, step
            if step not in left_behind:  # the refund has no more steps
                break
    assert left_behind[PAID] == 1
    if every_step:
        assert left_behind[PAID - 1] == 0 and len(left_behind) >= 19


@pytest.mark.postgres
async def test_thirty_customers_on_two_replicas_of_which_one_is_killed(tmp_path):
    with postgres() as url:
        a, b = await asyncio.gather(*(start(REPLICA, str(tmp_path), url, name=n) for n in "ab"))
        async with open_resources(None, Settings(database=url), "") as desk:
            db, both = desk.db, [Client(desk, a.url), Client(desk, b.url)]
            for n in range(30):
                db.run("INSERT INTO orders VALUES (:n, :who, 'cap', 9000, 0, '')", n=n, who=f"c{n}")
                db.run(
                    "INSERT INTO shipments VALUES (:n, 'door', :day)", n=n, day=str(date.today())
                )

            async def ask(n):
                text = (
                    f'Refund ${50 + n} on order {n}. Remember "{n}a". Track order {(n + 1) % 30}.'
                )
                turns = await asyncio.gather(*(c.send(f"c{n}", text, "same id") for c in both))
                while not inbox.turns_of(db, f"c{n}")[0]["waiting"]:
                    await asyncio.sleep(1)
                return (await both[n % 2].approvals(turns[0]))[0]

            async def click_on_both(request):
                clicks = [client.decide(request["id"], approve(request)) for client in both]
                assert sorted(await asyncio.gather(*clicks)) == [False, True]

            async with asyncio.timeout(600):
                await asyncio.gather(
                    *map(click_on_both, await asyncio.gather(*map(ask, range(30))))
                )
                a.stop()
                assert db.run("SELECT 1 FROM turns WHERE done = 0")
                with pytest.raises(httpx.TransportError):
                    await both[0].approvals("")
                while db.run("SELECT 1 FROM turns WHERE done = 0"):
                    await asyncio.sleep(1)

            payments = db.run("SELECT order_id, cents FROM refunds ORDER BY order_id")
            assert payments == [{"order_id": n, "cents": (50 + n) * 100} for n in range(30)]
            for n in range(30):
                [turn] = inbox.turns_of(db, f"c{n}")
                assert f"Refunded ${50 + n}.00 on order {n}." in turn["answer"]
                assert f"You have no order {(n + 1) % 30}" in turn["answer"]
                assert sorted(turn["receipt"].splitlines()) == [
                    f"Refunded ${50 + n}.00 on order {n}.",
                    f"Remembered: {n}a",
                ]
                assert await recall_facts(desk.store, f"c{n}") == [f"{n}a"]

            def race(n):
                with contextlib.suppress(ValueError):
                    pay_once(db, f"approval {n % 6}", 1002, 2000)

            with ThreadPoolExecutor(12) as threads:
                list(threads.map(race, range(24)))
            assert db.run("SELECT refunded FROM orders WHERE id = 1002") == [{"refunded": 4000}]
            assert len(db.run("SELECT * FROM refunds WHERE order_id = 1002")) == 2
            b.stop()
