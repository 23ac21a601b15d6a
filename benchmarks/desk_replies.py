"""Sends messages to the support desk on the configured model, each as a new chat of Ada's.

    desk_replies.py MESSAGES.csv [--against SRC]

The file has a column `text`. With --against, the `src` folder of another version gets the same
messages first, and the last line gives the ratio of the two median times.
"""

import argparse
import asyncio
import csv
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from support_desk.client import Client, reject
from support_desk.shop.data import ORDERS
from support_desk.testing import sample_desk
from workshop.system.desk import configured_model

WARM_UP = ["Track order 1005.", "Refund order 1001."]
"""Not counted. They put each agent's prompt into the model server's cache."""


async def measure(messages: list[str]) -> dict:
    results, real_orders = [], {str(order[0]) for order in ORDERS if order[1] == "ada"}
    async with sample_desk(configured_model()) as desk:
        for text in [*WARM_UP, *messages]:
            for table in ("turns", "approvals"):
                desk.db.run(f"DELETE FROM {table}")
            started = time.monotonic()
            answer = await Client(desk).say("ada", text, reject)
            named = set(re.findall(r"order (\d+)", answer, re.I))
            result = {
                "text": text,
                "answer": answer,
                "seconds": round(time.monotonic() - started, 1),
                "refunds_raised": len(desk.db.run("SELECT id FROM approvals")),
                "orders_invented": len(named - real_orders - set(re.findall(r"\d+", text))),
            }
            print(json.dumps(result), file=sys.stderr, flush=True)
            results.append(result)
    counted = results[len(WARM_UP) :]
    totals = {key: sum(r[key] for r in counted) for key in ("refunds_raised", "orders_invented")}
    seconds = median(result["seconds"] for result in counted)
    return {"messages": len(counted), "median_seconds": seconds, **totals}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("messages", type=Path)
    parser.add_argument("--against", metavar="SRC")
    args = parser.parse_args()
    with args.messages.open(encoding="utf-8-sig", newline="") as file:
        messages = [row["text"] for row in csv.DictReader(file)]
    other = None
    if args.against:
        command = [sys.executable, __file__, str(args.messages)]
        env = {**os.environ, "PYTHONPATH": args.against}
        other = json.loads(subprocess.check_output(command, env=env))
    ours = asyncio.run(measure(messages))
    if other:
        ours |= {"against": other, "ratio": ours["median_seconds"] / other["median_seconds"]}
    print(json.dumps(ours))


if __name__ == "__main__":
    main()
