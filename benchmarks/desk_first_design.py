"""Scores the desk without its form, on every third held-out scenario. Uses WORKSHOP_MODEL."""

import asyncio
import json

from support_desk.evaluation import evaluate, summarize
from support_desk.shop.held_out import HELD_OUT
from workshop.system.desk import configured_model


async def main() -> None:
    results = []
    async for result in evaluate(configured_model(), HELD_OUT[::3], form=None):
        print(json.dumps(result), flush=True)
        results.append(result)
    print(json.dumps(summarize(results)))


if __name__ == "__main__":
    asyncio.run(main())
