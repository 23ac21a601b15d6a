"""The desk in a process of its own: desk_replica.py DATA DATABASE [STEP_FILE]

With a step file, the model asks for another amount in each process, and the process ends itself,
with no clean-up, when the count in that file runs out.
"""

import asyncio
import os
import sys
from pathlib import Path

from support_desk import inbox, tracing
from support_desk.app import running
from support_desk.settings import Settings
from support_desk.shop import refunds
from support_desk.testing import FakeModel
from workshop import chat_model
from workshop.processes.servers import PORT_VARIABLE, READY


def as_step(function, countdown):
    def counted(*args, **options):
        result = function(*args, **options)
        if countdown.exists():
            if left := int(countdown.read_text()):
                countdown.write_text(str(left - 1))
            else:
                countdown.unlink()
                os._exit(9)
        return result

    return counted


async def main(data, database, step_file=""):
    settings = Settings(Path(data), database, port=int(os.environ[PORT_VARIABLE]))
    if step_file:
        steps = [(tracing._SpanTable, "on_end"), (inbox, "add_approval"), (refunds, "pay_once")]
        for owner, name in steps:
            setattr(owner, name, as_step(getattr(owner, name), Path(step_file)))
        args = {"order": 1003, "amount": 1 + os.getpid() % 400}
        model = FakeModel(calls=[("ask_refunds", {"task": "Refund it."}), ("refund", args)])
        settings.lease_seconds = 2
    else:
        model = chat_model()
    async with running(model, settings) as desk:
        print(f"{READY}{desk.url}", flush=True)
        await asyncio.Event().wait()


asyncio.run(main(*sys.argv[1:]))
